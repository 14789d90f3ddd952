- id: open-bag
  title: The bag slides open
  tags: [bag, smoke]
  at: world
  steps:
    - tap: bag
    - expect: {rpc: ListItems, with: ok=true}
    - expect: {state: Bag}
    - see: bag-title

- id: drink-potion
  title: Drinking a potion
  tags: [bag]
  at: bag
  steps:
    - tap: potion
    - tap: {target: use, once: true}
    - expect: {rpc: UseItem, with: item=potion}

- id: equip-sword
  title: Equipping the sword
  tags: [bag]
  at: bag
  steps:
    - tap: sword
    - tap: equip
    - expect: {rpc: Equip, with: item=sword}
    - snapshot: bag

- id: sort-bag
  title: Sorting the bag
  tags: [bag]
  at: bag
  steps:
    - tap: sort
    - expect: {rpc: SortBag, with: by=price}

- id: sell-gem
  title: Selling a gem
  tags: [bag, gold]
  at: bag
  steps:
    - tap: gem
    - tap: {target: sell, once: true}
    - expect: {rpc: Sell, with: item=gem}
