SHELL := bash
PREFIX ?= /usr/local
# LIBTORCH may name PyTorch's unpacked archive or a pip torch folder, CPU or CUDA.
export LIBTORCH
WITH_TORCH := . deploy/toolchain/env.sh &&
VERSION := $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
DIST := factmill-$(VERSION)-linux-$(shell uname -m)

.PHONY: build setup demo test lint bench gpu-check up down install dist clean

build: setup
	@echo "building bin/factmill (the first time takes a few minutes)" >&2
	@$(WITH_TORCH) go build -ldflags '-X main.version=$(VERSION)' -o bin/factmill ./cmd/factmill
	@deploy/toolchain/bundle.sh --glue-only .

setup:
	@deploy/toolchain/setup.sh

demo: build
	@bin/factmill extract --format text samples/news.jsonl samples/forum.jsonl
	@bin/factmill incidents samples/week.jsonl

test: lint build
	@deploy/toolchain/browser.sh
	$(WITH_TORCH) deploy/local/with-servers.sh go test -count=1 -tags servers,browser -timeout 15m ./...

lint: setup
	@deploy/toolchain/linters.sh
	@test -z "$$(gofmt -l . | tee /dev/stderr)"
	$(WITH_TORCH) go vet -tags servers,browser,soak,speed,streams ./...
	$(WITH_TORCH) golangci-lint run
	$(WITH_TORCH) ruff check --no-cache --line-length 120 . && ruff format --no-cache --check --line-length 120 .
	$(WITH_TORCH) mypy --strict --ignore-missing-imports --cache-dir /dev/null $$(find . -name '*.py')

# TEXT names the files to measure on.
bench: build
	@test -n "$(TEXT)" || { echo "name the text to measure on: make bench TEXT=articles.jsonl" >&2; exit 1; }
	@bench/run.sh $(TEXT)

gpu-check: setup
	@deploy/gpucheck/pack.sh

up down:
	@deploy/local/servers.sh $@

install: build
	install -D bin/factmill "$(DESTDIR)$(PREFIX)/bin/factmill"
	deploy/toolchain/bundle.sh "$(DESTDIR)$(PREFIX)"

dist:
	rm -rf dist/$(DIST)
	$(MAKE) install PREFIX=dist/$(DIST)
	cp -r README.md CHANGELOG.md docs samples config/example.yaml stages/resolve/gazetteer/NOTICE dist/$(DIST)
	tar -C dist -czf dist/$(DIST).tar.gz $(DIST)
	rm -r dist/$(DIST)
	@echo dist/$(DIST).tar.gz

clean:
	rm -rf bin lib dist
