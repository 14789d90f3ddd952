# A suite for an online game, as a studio would write it. Its cases are in cases/.
name: skyforge-online
screen: 1280x720

# Only this block knows about platforms. Each gives the actions its own meaning:
# on a phone, network-off might be [adb, shell, svc, wifi, disable].
platforms:
  bridge:
    bridge: {command: &game ["${MIDWATCH}", demo, game, --online]}
    actions: &actions
      network-off: ["${MIDWATCH}", demo, network, "off"]
      network-on: &network-on ["${MIDWATCH}", demo, network, "on"]
    hooks: &hooks {before_cycle: *network-on} # in case a power cut ended the last run
  window:
    desktop: {command: *game}
    actions: *actions
    hooks: *hooks

# Each device has an account of its own, so that none signs another out. A key is a phone's
# serial, or on this host the name that --device gives, by default the platform's.
devices:
  bridge: {set: {ACCOUNT: qa1}}
  window: {set: {ACCOUNT: qa2}}

log:
  rpc: '<- (?P<name>\w+)'
  state: 'state \w+ -> (?P<name>\w+)'
  ignore: ['net: heartbeat', 'assets: ']

# A name that is not listed here means images/NAME.png.
targets:
  # The market shows twelve equal Buy buttons. The ware's name picks one.
  buy-mithril: {image: images/buy.png, near: mithril}
  buy-moonwater: {image: images/buy.png, near: moonwater}
  list: {point: [640, 416]}

screens:
  gate: {see: sign-in}
  plaza:
    see: summon
    from: gate
    steps: [{do: sign-in}]
    leave: [{key: back}, {expect: {state: Gate}}]

popups:
  - {id: daily-gift, see: daily-title, steps: [{tap: close}]}

routines:
  sign-in:
    - type: ${ACCOUNT}
    - tap: sign-in
    - expect: {rpc: Login, with: 'account=${ACCOUNT}$'}
  open-market:
    - tap: market
    - expect: {rpc: OpenMarket, with: 'gold=(?P<before>\d+)'}
  buy:
    args: [item, price]
    steps:
      - tap: {target: 'buy-${item}', once: true} # never repeated: it spends gold
      - expect:
          rpc: Purchase
          with: 'item=${item} gold=(?P<gold>\d+)'
          check: gold == before - ${price}
  close:
    args: [screen]
    steps:
      - tap: close
      - expect: {state: Plaza, with: '${screen} ->'}

# Skyforge answers at once. For a real game, start without this line.
limits: {find: 3s, within: 3s, react: 500ms, launch: 20s, case: 30s, cycle: 5m}
