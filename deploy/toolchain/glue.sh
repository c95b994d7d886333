#!/usr/bin/env bash
# Builds the shared library that joins libtorch to Go, with g++ alone: glue.sh LIBTORCH GOTCH NATIVE OUT.
# GOTCH is that module's libtch folder, and NATIVE is models/tensor/native, as a path without spaces.
set -euo pipefail
libtorch=$1 gotch=$2 native=$3 out=$4
mkdir -p "$out"
flags=(-std=c++20 -fPIC -w -I"$libtorch/include" -I"$libtorch/include/torch/csrc/api/include")

# compile SOURCE HEADERS FLAG... skips the work if nothing changed.
compile() {
	local source=$1 headers=$2 object stamp
	object=$out/$(basename "$source" .cpp).o
	shift 2
	stamp=$({ echo "$libtorch $*"; cat "$source" $headers "$libtorch/include/torch/csrc/api/include/torch/version.h"; } | sha256sum)
	[ "$stamp" != "$(cat "$object.stamp" 2>/dev/null)" ] || return 0
	echo "setup: compiling $(basename "$source") (up to a minute, once)" >&2
	rm -f "$object.stamp"
	g++ "${flags[@]}" "$@" -c "$source" -o "$object"
	echo "$stamp" >"$object.stamp"
}
compile "$gotch/torch_api.cpp" $native/gotch_compat.h -O1 -I"$gotch" -include $native/gotch_compat.h &
for name in native layers; do compile $native/$name.cpp "$native/native.h $native/session.h $native/kernels.h" -O2; done
# The kernels' threads come from the OpenMP library that libtorch loads.
for name in int8 attention; do compile $native/$name.cpp $native/kernels.h -O3 -fopenmp; done
wait $!

library=$out/libfactmill_torch.so
objects=("$out"/{torch_api,native,layers,int8,attention}.o)
if [ ! -e "$library" ] || [ -n "$(find "${objects[@]}" -newer "$library")" ]; then
	# Without --no-as-needed a CUDA libtorch would never load its CUDA half.
	g++ -shared -s -o "$library.new" "${objects[@]}" -Wl,-soname,libfactmill_torch.so \
		-L"$libtorch/lib" -Wl,--no-as-needed -ltorch -ltorch_cpu -lc10 -Wl,-rpath,"\$ORIGIN:$libtorch/lib"
	mv "$library.new" "$library"
fi
