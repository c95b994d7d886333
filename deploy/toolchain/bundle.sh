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

# ldd would not do: it lists a library once, however many names it is needed under.
declare -A copied
copy_needed() {
	local name file
	for name in $(objdump -p "$1" | awk '$1 == "NEEDED" {print $2}'); do
		[ -e "$libtorch/lib/$name" ] && [ -z "${copied[$name]:-}" ] || continue
		copied[$name]=1
		file=$(realpath "$libtorch/lib/$name")
		install "$file" "$target/"
		[ "$name" = "${file##*/}" ] || ln -sf "${file##*/}" "$target/$name"
		copy_needed "$file"
	done
}
copy_needed "$native/libfactmill_torch.so"
