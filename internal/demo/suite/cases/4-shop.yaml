- id: open-shop
  title: The shop lists its offers
  tags: [shop, smoke]
  at: world
  steps:
    - tap: shop
    - expect: {rpc: ListOffers, with: offers=7}
    - see: shop-title
    - snapshot: shop

- id: buy-potion
  title: Buying a potion
  tags: [shop, gold]
  at: shop
  steps:
    - do: order-first-offer
    - tap: {target: confirm, once: true} # never repeated: it spends gold
    - expect: {rpc: Purchase, with: item=potion}

- id: cancel-order
  title: A cancelled order buys nothing
  tags: [shop, gold]
  at: shop
  steps:
    - do: order-first-offer
    - tap: cancel
    - forbid: {log: '-> Purchase'}
    - expect: {rpc: CancelOrder, with: item=potion}

- id: browse-offers
  title: Scrolling to the last offer
  tags: [shop]
  at: shop
  steps:
    - scroll: {target: potion, by: 3}
    - expect: {rpc: MoreOffers}
    - see: crown

- id: crown-too-dear
  title: The shop refuses what the hero cannot afford
  tags: [shop, gold]
  steps:
    - tap: buy-last
    - forbid: {state: Checkout}
    - expect: {rpc: Order, with: reason=not_enough_gold item=crown}
