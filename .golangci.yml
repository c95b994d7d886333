version: "2"
run:
  build-tags: [servers]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, misspell, nilerr, unconvert]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
