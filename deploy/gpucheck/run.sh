#!/usr/bin/env bash
# Runs the GPU check from an unpacked bundle: run.sh [DEVICE]. It needs g++, and a
# python3 (or $PYTHON) that has PyTorch. DEVICE is cuda:0, or cpu to try the bundle itself.
set -euo pipefail
cd "$(dirname "$0")"
python=${PYTHON:-python3}

libtorch=$("$python" -c 'import os, torch; print(os.path.dirname(torch.__file__))')
./glue.sh "$libtorch" gotch native lib/factmill
FACTMILL_MODEL_ENCODER=$PWD/encoders exec "$python" check.py "${1:-cuda:0}"
