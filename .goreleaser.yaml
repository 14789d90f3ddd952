# `.ci/package` builds a snapshot from this, and tries it.
version: 2
project_name: midwatch

builds:
  - main: ./cmd/midwatch
    env: [CGO_ENABLED=0]
    goos: [linux, windows, darwin]
    goarch: [amd64, arm64]
    # A snapshot keeps its paths, so that it shares the cache of `go build`.
    flags: ['-trimpath={{ not .IsSnapshot }}']
    ldflags: ['-s -w -X midwatch/internal/cli.release={{ .Version }}']
    mod_timestamp: '{{ .CommitTimestamp }}'

before:
  hooks: [.ci/completions]

archives:
  - formats: [tar.gz]
    format_overrides: [{goos: windows, formats: [zip]}]
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - completions
      - docs
      - examples
      - bridges/godot/addons
      - bridges/love/midwatch

nfpms:
  - formats: [deb]
    file_name_template: '{{ .ConventionalFileName }}'
    maintainer: midwatch maintainers <maintainers@midwatch.invalid>
    description: |-
      unattended regression runs for games
      midwatch runs a game's regression suite all night. It drives the game by
      the screen, and judges it by the log.
    license: MIT
    section: devel
    recommends: [xvfb]
    suggests: [adb, tesseract-ocr]
    contents:
      - {src: completions/midwatch.bash, dst: /usr/share/bash-completion/completions/midwatch}
      - {src: completions/midwatch.fish, dst: /usr/share/fish/vendor_completions.d/midwatch.fish}
      - {src: completions/midwatch.zsh, dst: /usr/share/zsh/vendor-completions/_midwatch}
      - {src: LICENSE, dst: /usr/share/doc/midwatch/copyright}
      # Not under /usr/share/doc, which slim systems leave out. The layout is the
      # repository's, so the pages' links hold and the examples find their bridges.
      - {src: LICENSE, dst: /usr/share/midwatch/LICENSE}
      - {src: README.md, dst: /usr/share/midwatch/README.md}
      - {src: CHANGELOG.md, dst: /usr/share/midwatch/CHANGELOG.md}
      - {src: docs, dst: /usr/share/midwatch/docs, type: tree}
      - {src: examples, dst: /usr/share/midwatch/examples, type: tree}
      - {src: bridges/godot/addons, dst: /usr/share/midwatch/bridges/godot/addons, type: tree}
      - {src: bridges/love/midwatch, dst: /usr/share/midwatch/bridges/love/midwatch, type: tree}
      - {src: /usr/share/midwatch/docs, dst: /usr/share/doc/midwatch/manual, type: symlink, file_info: {mode: 0777}}

snapshot:
  version_template: '{{ incpatch .Version }}-dev.{{ .ShortCommit }}'

changelog: {disable: true} # CHANGELOG.md is written, not generated
