#!/usr/bin/env bash
# Installs golangci-lint, ruff and mypy into the cache, where env.sh finds them.
set -euo pipefail
tools="${XDG_CACHE_HOME:-$HOME/.cache}/factmill/tools"
version=2.12.2

if [ ! -x "$tools/bin/golangci-lint" ]; then
	echo "setup: installing golangci-lint $version" >&2
	if conda=$(command -v micromamba || command -v mamba || command -v conda); then
		rm -rf "$tools"
		"$conda" create -q -y -p "$tools" --override-channels -c conda-forge "golangci-lint=$version" >&2
	else
		GOBIN="$tools/bin" go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version"
	fi
fi
if [ ! -x "$tools/bin/mypy" ]; then
	echo "setup: installing ruff and mypy" >&2
	python3 -m venv "$tools/python"
	"$tools/python/bin/pip" install -q --disable-pip-version-check mypy==2.5.0 ruff==0.17.8
	ln -sf "$tools"/python/bin/{ruff,mypy} "$tools/bin/"
fi
