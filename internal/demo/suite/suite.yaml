# The suite for Skyforge, midwatch's demo game, and a starting point for yours.
# Its cases are in cases/. Try `midwatch check` and `midwatch run` in this folder.
name: skyforge
screen: 1280x720 # the size at which the images, regions and points were taken

# How to start the game. Only this block knows about platforms. The first is
# the default; `--platform window` picks the other. ${MIDWATCH} is midwatch itself.
platforms:
  bridge:
    bridge: {command: ["${MIDWATCH}", demo, game]}
    logs: [output]
  window:
    desktop: {command: ["${MIDWATCH}", demo, game]}

# How to read the game's log. Verdicts rest on these lines, never on pictures.
log:
  rpc: '<- (?P<name>\w+)' # a reply from the server
  state: 'state \w+ -> (?P<name>\w+)'
  fatal: ['\[fatal\]']
  ignore: ['net: heartbeat', 'assets: ']

# A name that is not listed here means images/NAME.png.
targets:
  # Equal buttons are told apart by a region: [x, y, width, height].
  music-on: {image: images/switch-on.png, region: [740, 250, 144, 72]}
  music-off: {image: images/switch-off.png, region: [740, 250, 144, 72]}
  buy-first: {image: images/buy.png, region: [810, 184, 166, 102]}
  buy-last: {image: images/buy.png, region: [810, 520, 166, 102]}
  # Where there is nothing to recognise, a point will do.
  open-sky: {point: [900, 130]}

# Known places: what shows there and nowhere else, the way in, and the way out.
# A case that says `at:` is taken there first, whatever became of the one before.
screens:
  lobby: {see: play} # no `from`: a launch lands here
  mail:
    see: mail-title
    from: lobby
    steps: [{tap: mail}, {expect: {state: Mail}}]
    leave: [{key: back}, {expect: {state: Lobby}}]
  settings:
    see: settings-title
    from: lobby
    steps: [{tap: settings}, {expect: {state: Settings}}]
    leave: [{key: back}, {expect: {state: Lobby}}]
  world:
    see: chest
    from: lobby
    steps: [{tap: play}, {expect: {state: World}}]
    leave: [{key: back}, {expect: {state: Lobby}}]
  bag:
    see: bag-title
    from: world
    steps: [{tap: bag}, {expect: {state: Bag}}]
    leave: [{key: back}, {expect: {state: World}}]
  shop:
    see: shop-title
    from: world
    steps: [{tap: shop}, {expect: {state: Shop}}]
    leave: [{key: back}, {expect: {state: World}}]

# Closed whenever they show, and counted. Any other is met with Back, and then
# with a relaunch.
popups:
  - {see: reward-title, steps: [{tap: later}]}

# Steps that cases share, with `do:`.
routines:
  order-first-offer: [{tap: buy-first}, {see: confirm}]

# Skyforge answers at once. For a real game, start without this line.
limits: {find: 3s, within: 3s, react: 500ms, stall: 2s, launch: 20s, case: 30s, cycle: 5m}

# A cycle with fewer PASS than this is never reported as passed.
gates: {passes: 1}
