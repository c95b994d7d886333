version: "2"
run:
  build-tags: [servers, soak, speed, streams]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, misspell, nilerr, unconvert]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
