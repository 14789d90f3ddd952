- id: log-in
  title: A launch logs in and shows the lobby
  tags: [lobby, smoke]
  at: lobby
  steps:
    - expect: {rpc: Login, with: ok=true, since: launch}
    - snapshot: lobby

- id: choose-hero
  title: Choosing another hero
  tags: [lobby]
  at: lobby
  steps:
    - tap: next-hero
    - expect: {rpc: SelectHero, with: ok=true}

- id: open-mail
  title: The mail holds a letter
  tags: [lobby, mail]
  at: lobby
  steps:
    - tap: mail
    - expect: {rpc: ListMail, with: unread=1}
    - see: mail-title

- id: claim-gift
  title: The letter's gift can be claimed once
  tags: [lobby, mail]
  at: mail
  steps:
    - tap: {target: claim, once: true}
    - expect: {rpc: ClaimMail, with: gift=100}
    - gone: claim # it is greyed out now

- id: rename-hero
  title: Giving the hero a name
  tags: [lobby]
  at: lobby
  steps:
    - tap: rename
    - see: name-title
    - type: Wren Ashby
    - key: enter
    - expect: {rpc: Rename, with: 'name="Wren Ashby"'}

- id: mute-music
  title: Turning the music off
  tags: [settings]
  at: settings
  steps:
    - if:
        see: music-off
        steps: [{tap: music-off}, {expect: {rpc: SaveSettings, with: music=on}}]
    - tap: music-on
    - expect: {rpc: SaveSettings, with: music=off}
    - see: music-off

- id: raise-volume
  title: Dragging the volume up
  tags: [settings]
  at: settings
  steps:
    - swipe: {from: volume, by: [200, 0]}
    - expect: {rpc: SetVolume, with: volume=100}
    - tap: close
    - gone: settings-title
