- id: purchase
  title: Mithril, one of twelve wares on show, costs 120 gold
  tags: [market, smoke]
  at: plaza
  steps:
    - do: open-market
    - do: {routine: buy, with: {item: mithril, price: 120}}
    - snapshot: market
    - do: {routine: close, with: {screen: Market}}

- id: gacha
  title: The summoning animation can be skipped
  tags: [gacha]
  at: plaza
  steps:
    - tap: {target: summon, once: true}
    - expect: {rpc: Summon}
    - repeat:
        until: {expect: {log: 'revealed hero=\w+'}}
        within: 10s # left alone, it takes 20 s
        steps:
          - tap: {target: skip, optional: true}
    - see: hero-title
    - do: {routine: close, with: {screen: Summon}}

- id: scroll-to-ware
  title: Moonwater, far down the list, can be bought
  tags: [market]
  at: plaza
  steps:
    - do: open-market
    - repeat:
        until: {see: moonwater}
        within: 15s
        steps:
          - swipe: {from: list, by: [0, -200], for: 100ms}
    - do: {routine: buy, with: {item: moonwater, price: 210}}
    - do: {routine: close, with: {screen: Market}}

- id: battle
  title: A battle is won, however many rounds it takes
  tags: [battle]
  at: plaza
  steps:
    - tap: battle
    - expect: {rpc: StartBattle}
    - repeat:
        until: {expect: {rpc: EndBattle, with: result=won}}
        within: 20s
        steps:
          - tap: {target: attack, optional: true}
    - do: {routine: close, with: {screen: Battle}}
