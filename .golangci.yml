version: "2"

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - exhaustive
    - forbidigo
    - gocritic
    - misspell
    - nilerr
    - noctx
    - revive
    - unconvert
    - unparam
    - usetesting
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: _test\.go, linters: [forbidigo]}
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    forbidigo:
      forbid:
        - {pattern: ^time\.Sleep$, msg: a wait must end with its context}
    # Imports point down the list in docs/architecture.md. Each rule names
    # what its packages may import.
    depguard:
      rules:
        leaves:
          list-mode: lax
          files: ["**/internal/prose/**", "**/internal/pause/**", "**/internal/lazy/**", "**/internal/formula/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
        event:
          list-mode: lax
          files: ["**/internal/event/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
        device:
          list-mode: lax
          files: ["**/internal/device/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/event, midwatch/internal/device, midwatch/internal/pause, midwatch/internal/lazy]
        bridge:
          list-mode: lax
          files: ["**/internal/bridge/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/event, midwatch/internal/device, midwatch/internal/bridge, midwatch/internal/pause]
        gamelog:
          list-mode: lax
          files: ["**/internal/gamelog/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/event, midwatch/internal/device, midwatch/internal/gamelog, midwatch/internal/prose, midwatch/internal/pause]
        vision:
          list-mode: lax
          files: ["**/internal/vision/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/vision]
        suite:
          list-mode: lax
          files: ["**/internal/suite/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/suite$, midwatch/internal/formula, midwatch/internal/event, midwatch/internal/device, midwatch/internal/bridge/poco, midwatch/internal/gamelog, midwatch/internal/vision, midwatch/internal/lazy]
        verdict:
          list-mode: lax
          files: ["**/internal/verdict/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/formula, midwatch/internal/device$, midwatch/internal/event, midwatch/internal/suite, midwatch/internal/prose]
        forecast:
          list-mode: lax
          files: ["**/internal/forecast/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
        record:
          list-mode: lax
          files: ["**/internal/record/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/event, midwatch/internal/prose]
        evidence:
          list-mode: lax
          files: ["**/internal/evidence/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/event]
        snapshot:
          list-mode: lax
          files: ["**/internal/snapshot/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/event, midwatch/internal/vision, midwatch/internal/record, midwatch/internal/prose]
        rig:
          list-mode: lax
          files: ["**/internal/rig/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/event, midwatch/internal/device, midwatch/internal/bridge, midwatch/internal/gamelog, midwatch/internal/suite, midwatch/internal/pause]
        player:
          list-mode: lax
          files: ["**/internal/player/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/event, midwatch/internal/device, midwatch/internal/vision, midwatch/internal/suite, midwatch/internal/verdict, midwatch/internal/pause]
        runner:
          list-mode: lax
          files: ["**/internal/runner/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/event, midwatch/internal/device, midwatch/internal/gamelog, midwatch/internal/vision, midwatch/internal/suite, midwatch/internal/verdict, midwatch/internal/evidence, midwatch/internal/snapshot, midwatch/internal/rig, midwatch/internal/player, midwatch/internal/prose, midwatch/internal/pause]
        doctor:
          list-mode: lax
          files: ["**/internal/doctor/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/event, midwatch/internal/device, midwatch/internal/gamelog, midwatch/internal/vision, midwatch/internal/suite, midwatch/internal/verdict, midwatch/internal/rig, midwatch/internal/player, midwatch/internal/prose, midwatch/internal/pause]
        outlook:
          list-mode: lax
          files: ["**/internal/outlook/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/event, midwatch/internal/forecast, midwatch/internal/record, midwatch/internal/report, midwatch/internal/runner, midwatch/internal/suite, midwatch/internal/prose]
        lab:
          list-mode: lax
          files: ["**/internal/lab/*.go", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}, {pkg: github.com/nats-io/nats-server, desc: only the hub is a server}]
          allow: [midwatch/internal/event, midwatch/internal/pause]
        hub:
          list-mode: lax
          files: ["**/internal/lab/hub/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/lab$]
        lab-ends:
          list-mode: lax
          files: ["**/internal/lab/client/**", "**/internal/lab/worker/**", "**/internal/lab/parcel/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}, {pkg: github.com/nats-io, desc: package lab speaks to the hub}]
          allow: [midwatch/internal/event, midwatch/internal/device, midwatch/internal/suite, midwatch/internal/record, midwatch/internal/evidence, midwatch/internal/rig, midwatch/internal/runner, midwatch/internal/fleet, midwatch/internal/lab$, midwatch/internal/lab/parcel, midwatch/internal/pause]
        night:
          list-mode: lax
          files: ["**/internal/night/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}, {pkg: github.com/spf13, desc: flags are the command line's}]
          allow: [midwatch/internal/event, midwatch/internal/prose, midwatch/internal/suite, midwatch/internal/verdict, midwatch/internal/forecast, midwatch/internal/record, midwatch/internal/rig, midwatch/internal/runner, midwatch/internal/notify, midwatch/internal/report, midwatch/internal/doctor, midwatch/internal/outlook, midwatch/internal/fleet, midwatch/internal/lab$, midwatch/internal/lab/parcel, midwatch/internal/lab/client]
        fleet:
          list-mode: lax
          files: ["**/internal/fleet/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/event, midwatch/internal/device$, midwatch/internal/suite, midwatch/internal/forecast, midwatch/internal/evidence, midwatch/internal/rig, midwatch/internal/runner, midwatch/internal/doctor, midwatch/internal/outlook, midwatch/internal/prose]
        calibrate:
          list-mode: lax
          files: ["**/internal/calibrate/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/event, midwatch/internal/suite, midwatch/internal/verdict]
        sheet:
          list-mode: lax
          files: ["**/internal/sheet/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/event, midwatch/internal/suite, midwatch/internal/starter]
        studio:
          list-mode: lax
          files: ["**/internal/studio/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/event, midwatch/internal/device, midwatch/internal/gamelog, midwatch/internal/vision, midwatch/internal/suite, midwatch/internal/verdict, midwatch/internal/record, midwatch/internal/evidence, midwatch/internal/snapshot, midwatch/internal/rig, midwatch/internal/player, midwatch/internal/runner, midwatch/internal/report, midwatch/internal/studio, midwatch/internal/prose, midwatch/internal/pause, midwatch/internal/lazy]
        starter:
          list-mode: lax
          files: ["**/internal/starter/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/event, midwatch/internal/device, midwatch/internal/gamelog, midwatch/internal/vision, midwatch/internal/suite, midwatch/internal/rig, midwatch/internal/studio/offer, midwatch/internal/lazy]
        notify:
          list-mode: lax
          files: ["**/internal/notify/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/event, midwatch/internal/device/process, midwatch/internal/suite]
        report:
          list-mode: lax
          files: ["**/internal/report/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/report, midwatch/internal/gamelog/tally, midwatch/internal/event, midwatch/internal/verdict, midwatch/internal/record, midwatch/internal/prose]
        engine:
          list-mode: lax
          files: ["**/internal/engine/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/device, midwatch/internal/bridge, midwatch/internal/engine]
        testgame:
          list-mode: lax
          files: ["**/internal/testgame/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/event, midwatch/internal/device, midwatch/internal/bridge, midwatch/internal/suite, midwatch/internal/engine, midwatch/internal/needs]
        demo:
          list-mode: lax
          files: ["**/internal/demo/**", "!$test"]
          deny: [{pkg: midwatch/, desc: imports point down}]
          allow: [midwatch/internal/device, midwatch/internal/engine, midwatch/internal/demo, midwatch/internal/event, midwatch/internal/record, midwatch/internal/suite]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
