- id: enter-world
  title: Entering the world
  tags: [world, smoke]
  at: lobby
  steps:
    - tap: play
    - expect: {rpc: EnterWorld, with: ok=true}
    - see: chest
    - snapshot: world

- id: sail-to-emberpeak
  title: Sailing to a near island
  tags: [world, travel]
  at: world
  steps:
    - tap: emberpeak
    - expect: {rpc: Travel, with: island=Emberpeak}

- id: mine-ore
  title: Every swing of the pick brings ore
  tags: [world, craft]
  at: world
  steps:
    - repeat:
        times: 3
        steps: [{tap: mine}, {expect: {rpc: Mine, with: ok=true}}]

- id: forge-blade
  title: Holding the anvil reforges the blade
  tags: [world, craft]
  at: world
  steps:
    - hold: {target: forge, for: 500ms}
    - expect: {rpc: Forge, with: ok=true}

- id: open-chest
  title: Collecting a treasure
  tags: [world]
  at: world
  steps:
    - tap: chest
    - expect: {state: Treasure}
    - tap: collect
    - expect: {rpc: Collect, with: item=gem}
    - gone: collect

- id: explore-east
  title: Dragging the map reveals a far island
  tags: [world, travel]
  at: world
  steps:
    - swipe: {from: open-sky, by: [-400, 0]}
    - expect: {rpc: Explore, with: region=east}
    - see: starfall

# With no `at`, a case follows on from the one before, and is lost with it.
# Keep such chains short.
- id: sail-to-starfall
  title: Sailing to the far island
  tags: [world, travel]
  steps:
    - tap: starfall
    - expect: {rpc: Travel, with: island=Starfall}

- id: return-home
  title: The compass leads home
  tags: [world, travel]
  at: world
  steps:
    - tap: recall
    - expect: {rpc: Recall, with: island=Hearth}
    - gone: starfall

- id: rest
  title: Resting restores all health
  tags: [world]
  at: world
  steps:
    - key: r
    - expect: {rpc: Rest, with: health=100}
