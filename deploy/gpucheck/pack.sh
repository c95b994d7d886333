#!/usr/bin/env bash
# Packs dist/gpu-check.tar.xz, after `make setup`.
set -euo pipefail
cd "$(dirname "$0")/../.."
. deploy/toolchain/env.sh
limit=$((60 << 20))
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
bundle=$work/gpu-check
mkdir -p "$bundle/gotch" dist

go run ./deploy/gpucheck/cut "$bundle" "$work"
# The overlay builds in the coarser weights, and manifests with the hashes of the cut encoders.
go build -overlay "$work/overlay.json" -ldflags '-s -w' -o "$bundle/bin/factmill" ./cmd/factmill
gotch=$(go list -m -f '{{.Dir}}' github.com/sugarme/gotch)
install -m 644 "$gotch"/libtch/{torch_api.cpp,*.h} "$gotch/LICENSE" "$bundle/gotch"
cp -r models/tensor/native deploy/toolchain/glue.sh deploy/gpucheck/{run.sh,check.py,labelled.txt,train.yaml} bench/program.py "$bundle"
cp training/sentences/news-01.txt "$bundle/known.txt"

# The weights have two bytes each and few distinct values, so a long search for repeats would only take time.
tar -C "$work" -c gpu-check | xz -T0 --lzma2=preset=4,mf=hc4,nice=8,depth=4,lp=1,pb=1 >dist/gpu-check.tar.xz
size=$(stat -c %s dist/gpu-check.tar.xz)
[ "$size" -le $limit ] || { echo "gpu-check: the bundle has $size bytes, and the limit is $limit" >&2; exit 1; }
echo "dist/gpu-check.tar.xz has $((size >> 20)) MiB. On the GPU host: tar -xf gpu-check.tar.xz && gpu-check/run.sh"
