# A Godot 3 game of some 7,500 widgets, played by their names.
name: godot

platforms:
  # The bridge finds the widgets; the pointer and the keys are real.
  desktop:
    desktop:
      command: &game [godot3-runner, --path, ., --resolution, 800x600, --position, '0,0', --audio-driver, Dummy]
      headless: 800x600
    bridge: true
  # The bridge does it all. Godot still needs a display to draw on.
  bridge:
    bridge: {command: *game}

log:
  format: godot
  state: 'entered (?P<name>\w+)'

limits: {find: 2s}

targets:
  harbour: {widget: Tabs/Harbour}
  market: {widget: Tabs/Market}
  settings: {widget: Tabs/Settings}
  pause: {widget: Tabs/Pause}
  resume: {widget: Paused/Resume}
  captain: {widget: Harbour/Captain}
  wages: {widget: Harbour/Wages}
  scuttle: {widget: Harbour/Scuttle}
  confirm: {widget: Confirm/*/Yes}
  cancel: {widget: Confirm/*/No}
  search: {widget: Market/Search}
  sell: {widget: Market/Sell}
  buy-rope: {widget: Ware1/Buy}
  buy-tar: {widget: Ware2/Buy}
  buy-rare-iron: {widget: Ware1860/Buy}
  music: {widget: Settings/Music}
  german: {widget: Settings/Deutsch}
  english: {widget: Settings/English}
  map: {widget: Map}

cases:
  - id: sign-in
    steps:
      - expect: {state: Harbour, since: launch}
      - tap: captain
      - type: Jürgen
      - key: enter
      - expect: {log: signed in}
      - expect: {widget: Greeting, text: '^Welcome, Jürgen$'}
  - id: wages
    steps:
      - tap: wages
      - expect: {log: wages paid}
      - expect: {widget: Hud/Gold, text: '^Gold: 150$'}
  - id: open-market
    steps:
      - tap: market
      - expect: {state: Market}
      - snapshot: market
  - id: buy
    steps:
      - tap: buy-rope
      - expect: {log: bought Rope 1}
      - expect: {widget: Hud/Gold, text: '^Gold: 140$'}
  - id: sell
    steps:
      - tap: sell
      - expect: {log: sold 1 wares}
      - expect: {widget: Hud/Gold, text: '^Gold: 145$'}
  - id: buy-again
    steps:
      - tap: buy-tar
      - expect: {log: bought Tar 2}
  - id: search
    steps:
      - tap: search
      - type: iron 1860
      - key: enter
      - expect: {log: found 1 wares}
  - id: too-dear
    steps:
      - tap: buy-rare-iron
      - expect: {log: cannot afford Iron 1860}
  - id: keep-cargo
    steps:
      - tap: harbour
      - tap: scuttle
      - expect: {state: Confirm}
      - tap: cancel
      - expect: {log: cargo kept}
  - id: dump-cargo
    steps:
      - tap: scuttle
      - tap: confirm
      - expect: {log: cargo dumped}
      - expect: {widget: Hud/Cargo, text: '^Cargo: 0$'}
  - id: pause
    steps:
      - tap: pause
      - expect: {log: ^paused}
      - tap: resume
      - expect: {log: ^resumed}
  - id: music
    steps:
      - tap: settings
      - tap: music
      - expect: {log: music on}
  - id: language
    steps:
      - tap: german
      - expect: {widget: Tabs/Settings, text: ^Einstellungen$}
      - tap: english
      - expect: {log: language en}
  - id: open-map
    title: Fails on purpose, since the map's button is in the hidden LeftHud
    steps:
      - tap: map
      - expect: {state: Map}
