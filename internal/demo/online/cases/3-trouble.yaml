- id: network-loss
  title: A call that found no network can be tried again
  tags: [interruption]
  at: plaza
  steps:
    - run: network-off
    - tap: ranking
    - expect: {state: Offline}
    - run: network-on
    - tap: retry
    - expect: {rpc: Ranking}
  finally: # even after a failure, so that the next case has a network
    - run: network-on

- id: background
  title: The session is renewed after a spell in the background
  tags: [interruption]
  at: plaza
  steps:
    - background: 300ms # a real game deserves 30s
    - expect: {rpc: Resume, with: 'account=${ACCOUNT}$'}

- id: guild-hall
  title: The guild hall opens
  tags: [guild]
  # It stays FAIL in the report, but fails the run only for another reason.
  known: {bug: SKY-142, reason: anchor_missing}
  limits: {within: 1s}
  at: plaza
  steps:
    - tap: guild
    - expect: {state: GuildHall}
