- id: login
  title: Signing in with this device's account
  tags: [start, smoke]
  at: gate
  steps:
    - do: sign-in
    - see: summon # the daily gift is in the way, and is closed as a popup

- id: patch
  title: The patch downloads, part by part
  tags: [start]
  cycles: first # once a night is enough
  limits: {case: 2m}
  at: gate
  steps:
    - tap: update
    - repeat:
        until: {see: finish}
        within: 1m
        steps:
          - tap: {target: download, optional: true} # it asks before each part
    - tap: finish
    - expect: {log: part 2 of 2 verified, since: case}

- id: daily-gift
  title: The daily gift is offered until it is claimed
  tags: [start]
  popups: {except: [daily-gift]} # here it is under test
  at: gate
  steps:
    - do: sign-in
    - see: daily-title
    - tap: claim
    - expect: {rpc: ClaimDaily, with: reward=200}
