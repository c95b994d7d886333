#!/usr/bin/env bash
# Builds the shared library that joins libtorch to Go, with g++ alone: glue.sh LIBTORCH GOTCH NATIVE OUT.
# GOTCH is that module's libtch folder, and NATIVE is models/tensor/native, as a path without spaces.
set -euo pipefail
libtorch=$1 gotch=$2 native=$3 out=$4
mkdir -p "$out"
flags=(-std=c++20 -fPIC -w -I"$libtorch/include" -I"$libtorch/include/torch/csrc/api/include")

# compile NAME SOURCE HEADERS FLAG... skips the work if nothing changed.
compile() {
	local object=$out/$1.o source=$2 headers=$3 stamp
	shift 3
	objects+=("$object")
	stamp=$({ echo "$libtorch $*"; cat "$source" $headers "$libtorch/include/torch/csrc/api/include/torch/version.h"; } | sha256sum)
	[ "$stamp" != "$(cat "$object.stamp" 2>/dev/null)" ] || return 0
	echo "setup: compiling $(basename "$object" .o) (up to a minute, once)" >&2
	rm -f "$object.stamp"
	g++ "${flags[@]}" "$@" -c "$source" -o "$object"
	echo "$stamp" >"$object.stamp"
}
objects=("$out/torch_api.o") # compiled in the background, where it cannot add itself
compile torch_api "$gotch/torch_api.cpp" $native/gotch_compat.h -O1 -I"$gotch" -include $native/gotch_compat.h &
session=("$native/native.h $native/session.h $native/kernels.h" -O2)
compile native $native/native.cpp "${session[@]}" -fopenmp-simd
compile layers $native/layers.cpp "${session[@]}"
# The kernels' threads come from the OpenMP library that libtorch loads.
# Their paths give equal results only if the compiler fuses no product and sum by itself.
kernel=("$native/kernels.h $native/lanes.h" -O3 -fopenmp -ffp-contract=off)
compile kernels $native/kernels.cpp "${kernel[@]}"
for name in int8 float32; do
	compile $name $native/$name.cpp "${kernel[@]}"
	compile $name-avx512 $native/$name.cpp "${kernel[@]}" -DAVX512
done
wait $!

library=$out/libfactmill_torch.so
if [ ! -e "$library" ] || [ -n "$(find "${objects[@]}" -newer "$library")" ]; then
	# Without --no-as-needed a CUDA libtorch would never load its CUDA half.
	g++ -shared -s -o "$library.new" "${objects[@]}" -Wl,-soname,libfactmill_torch.so \
		-L"$libtorch/lib" -Wl,--no-as-needed -ltorch -ltorch_cpu -lc10 -Wl,-rpath,"\$ORIGIN:$libtorch/lib"
	mv "$library.new" "$library"
fi
