# A LÖVE 11 game that carries the bridge; see docs/love.md.
name: ferry

platforms:
  # The bridge alone. SDL's offscreen driver draws with no display.
  bridge:
    bridge:
      command: [love, game]
      env: {SDL_VIDEODRIVER: offscreen}
  # A real window and real input. The bridge tells where the widgets are.
  desktop:
    desktop: {command: [love, game], headless: 640x360}
    bridge: true

log:
  format: love
  state: '^state (?P<name>\w+)'

targets:
  play: {widget: Title/Play}
  quit: {widget: Title/Quit}
  load: {widget: River/Load}

screens:
  title: {see: play}
  river: {see: load, from: title, steps: [{tap: play}], leave: [{key: back}]}

cases:
  - id: name
    title: The captain's name can be typed
    at: title
    steps:
      - type: Ada
      - expect: {widget: Title/Captain, text: '^Captain: Ada$'}

  - id: play
    title: Play leads to the river
    at: title
    steps:
      - tap: play
      - expect: {state: River}

  - id: load
    title: A crate goes on board
    at: river
    steps:
      - tap: load
      - expect: {widget: River/Cargo, text: '^Crates: 1 of'}

  - id: row
    title: Holding Right rows it across
    steps:
      - key: {name: right, for: 1s}
      - expect: {log: ^delivered 1 crates}

  - id: quit
    title: Quit ends the game
    at: title
    steps:
      - tap: quit
      - expect: {exit: 0}
