#!/usr/bin/env bash
# Installs the peers once, and compares factmill with them on one core: run.sh [--words N] FILE...
set -euo pipefail
here=$(dirname "$0")
peers="${XDG_CACHE_HOME:-$HOME/.cache}/factmill/peers"

if [ ! -e "$peers/.installed" ]; then
	conda=$(command -v micromamba || command -v mamba || command -v conda) ||
		{ echo "bench: the peers come from conda-forge: install micromamba first" >&2; exit 1; }
	echo "bench: installing spaCy, PyTorch and transformers (once)" >&2
	rm -rf "$peers"
	# This PyTorch has the same BLAS as the libtorch that factmill is built with.
	"$conda" create -q -y -p "$peers" --override-channels -c conda-forge \
		python=3.12 'pytorch=2.10.0=cpu_generic*' transformers spacy spacy-model-en_core_web_sm >&2
	touch "$peers/.installed"
fi
OMP_NUM_THREADS=1 TOKENIZERS_PARALLELISM=false exec "$peers/bin/python" "$here/compare.py" --factmill "$here/../bin/factmill" "$@"
