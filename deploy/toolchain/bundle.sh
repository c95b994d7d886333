#!/usr/bin/env bash
# Copies the shared libraries that PREFIX/bin/factmill needs to PREFIX/lib/factmill.
# With --glue-only, libtorch stays where setup.sh found it.
set -euo pipefail
native="${XDG_CACHE_HOME:-$HOME/.cache}/factmill/native"
target="${*: -1}/lib/factmill"
libtorch=$(cat "$native/libtorch.path")

install -D "$native/libfactmill_torch.so" "$target/libfactmill_torch.so"
[ "$1" != --glue-only ] || exit 0

# A pip torch keeps CUDA's libraries in sibling packages, hence the parent folder.
# Some of those are opened at run time, so for CUDA the whole folders go along.
if [ -e "$libtorch/lib/libtorch_cuda.so" ]; then
	find "$libtorch/lib" "$libtorch"/../nvidia/*/lib -maxdepth 1 -name '*.so*' -exec cp -Pf -t "$target" {} + 2>/dev/null || true
fi
env -u LD_LIBRARY_PATH ldd "$native/libfactmill_torch.so" | sed -n 's/.* => \(.*\) (0x.*/\1/p' | while read -r library; do
	case $library in "$libtorch"/*) install "$library" "$target/" ;; esac
done
