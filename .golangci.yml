version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    misspell:
      ignore-rules: [mosquitto]
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Staticcheck knows only the tags of encoding/json, not those of its successor.
      - linters: [staticcheck]
        text: 'SA5008.*embed'
formatters:
  enable:
    - gofmt
