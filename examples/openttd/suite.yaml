# OpenTTD 13 with OpenGFX, as Debian 12 ships them.
#
# There is no `screen` key: OpenTTD's buttons keep their size in any window,
# so the pictures need no scaling.
name: openttd

platforms:
  linux:
    desktop:
      # No sound or music. -d turns on the log:
      # console=4 prints each console command, desync=1 writes commands-out.log.
      command: [openttd, -v, sdl, -s, 'null', -m, 'null', -r, 800x600, -d, 'console=4,desync=1']
      headless: 800x600
      home: home # copied afresh for each cycle, so your own settings and saves are untouched
    logs:
      - output
      - ~/.local/share/openttd/save/autosave/commands-out.log

# A target NAME is the picture images/NAME.png.
screens:
  menu: {see: new-game}
  game:
    see: toolbar
    from: menu
    steps: [{tap: new-game}, {tap: generate}]
  console:
    see: console
    from: game
    steps: [{key: grave}]
    leave: [{key: grave}]

cases:
  - id: menu
    title: The game starts and shows its menu
    at: menu
    steps:
      - expect: {log: '^load: opntitle\.dat', since: launch} # the map behind the menu
      - see: new-game

  - id: new-game
    title: Generate starts a game
    at: menu
    steps:
      - tap: new-game
      - tap: generate
      # Not `new_map`, which the title screen logs too. The game calls this
      # script only once a map is ready to play.
      - expect: {log: 'exec scripts/game_start\.scr'}
      - see: toolbar

  - id: pause
    title: F1 pauses the game
    at: game
    steps:
      - key: f1
      - expect: {log: '^cmd: .*\(CmdPause\)'}
      - see: paused # the screen cannot give a PASS, but it can withhold one

  - id: save
    title: The console saves the game
    at: console
    steps:
      - type: save night
      - key: enter
      # The console's reply. "Executing cmdline" would prove only that we asked.
      - expect: {log: 'Map successfully saved to .night\.sav'}

  # No `at`: this case follows on from the one before, whose file it needs.
  - id: load
    title: The saved game loads
    steps:
      - type: load night
      - key: enter
      - expect: {log: '^load: .*night\.sav'} # which file it opened
      - expect: {log: 'exec scripts/game_start\.scr'} # and that a game came of it
      - gone: console

  - id: quit
    title: The console quits the game
    at: console
    steps:
      - type: quit
      - key: enter
      - expect: {exit: 0}
