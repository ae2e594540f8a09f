version: 2
project_name: termrast

before:
  hooks:
    - packaging/generate

builds:
  - main: ./cmd/termrast
    env: [CGO_ENABLED=0, GOWORK=off]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

snapshot:
  version_template: "{{ .Version }}+{{ .ShortCommit }}{{ if .IsGitDirty }}.dirty{{ end }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*
      - { src: packaging/generated/man/*, dst: man }
      - { src: packaging/generated/completions/*, dst: completions }
      - { src: packaging/generated/NOTICES, strip_parent: true }

nfpms:
  - formats: [deb]
    maintainer: The termrast authors
    license: MIT
    section: graphics
    priority: optional
    description: |-
      3D model viewer for the terminal
      Shows, inspects, compares and exports meshes, point clouds, splats and VTK results
      with a software renderer: no GPU or display is needed.
    suggests: [assimp-utils, occt-draw, libocct-draw-dev, openscad]
    contents:
      - { src: packaging/generated/man/termrast.1.gz, dst: /usr/share/man/man1/termrast.1.gz }
      - { src: packaging/generated/completions/termrast.bash, dst: /usr/share/bash-completion/completions/termrast }
      - { src: packaging/generated/completions/termrast.zsh, dst: /usr/share/zsh/vendor-completions/_termrast }
      - { src: packaging/generated/completions/termrast.fish, dst: /usr/share/fish/vendor_completions.d/termrast.fish }
      - { src: packaging/termrast.thumbnailer, dst: /usr/share/thumbnailers/termrast.thumbnailer }
      - { src: packaging/termrast-mime.xml, dst: /usr/share/mime/packages/termrast.xml }
      - { src: packaging/generated/NOTICES, dst: /usr/share/doc/termrast/NOTICES }
      - { src: LICENSE, dst: /usr/share/doc/termrast/copyright }
      - { src: docs/*, dst: /usr/share/doc/termrast/ }

changelog:
  disable: true

release:
  disable: true
