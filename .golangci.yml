version: "2"
run:
  build-tags: [servers, browser, soak, speed, streams]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, misspell, nilerr, unconvert]
  exclusions:
    presets: [std-error-handling]
  settings:
    # Imports point down: docs/architecture.md.
    depguard:
      rules:
        serving:
          files: ["**/pipeline/**", "**/stages/**", "**/incidents/**", "**/ingest/**", "**/sinks/**", "!**/training/**", "!$test"]
          deny:
            - {pkg: factmill/training, desc: serving never imports training}
            - {pkg: factmill/adapt, desc: only the service and the commands use adaptation}
            - {pkg: factmill/service, desc: only the commands use the service}
        stages:
          files: ["**/stages/**", "!$test"]
          deny:
            - {pkg: factmill/pipeline, desc: the pipeline assembles the stages}
            - {pkg: factmill/ingest, desc: a stage does not know where a document came from}
            - {pkg: factmill/sinks, desc: a stage does not know where a document goes}
            - {pkg: factmill/incidents, desc: a stage sees one document}
        incidents:
          files: ["**/incidents/**", "!**/training/**", "!**/sinks/**", "!$test"]
          deny:
            - {pkg: factmill/pipeline, desc: merging takes documents that are already analysed}
            - {pkg: factmill/ingest, desc: merging does not know where a document came from}
            - {pkg: factmill/sinks, desc: merging does not know where incidents are stored}
        models:
          files: ["**/models/**", "!$test"]
          list-mode: lax
          allow: [factmill/models, factmill/document]
          deny:
            - {pkg: factmill, desc: "models import only document, and each other"}
        document:
          files: ["**/document/**", "!$test"]
          deny:
            - {pkg: factmill, desc: document imports nothing of ours}
formatters:
  enable: [gofmt]
