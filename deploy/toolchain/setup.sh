#!/usr/bin/env bash
# Finds or installs libtorch, and builds the shared library that joins it to Go.
# LIBTORCH may name PyTorch's unpacked archive or a pip torch folder, CPU or CUDA.
set -euo pipefail
cd "$(dirname "$0")/../.."

version=2.10.0
cache="${XDG_CACHE_HOME:-$HOME/.cache}/factmill"
native=models/tensor/native
mkdir -p "$cache/native" "$cache/link"

say() { echo "setup: $*" >&2; }
fail() { say "$*"; exit 1; }

install_libtorch() {
	local target=$1 conda
	rm -rf "$target"
	if conda=$(command -v micromamba || command -v mamba || command -v conda); then
		say "installing libtorch $version from conda-forge (about 500 MB, once)"
		"$conda" create -q -y -p "$target" --override-channels -c conda-forge "libtorch=$version=cpu_generic*" >&2
	else
		say "downloading PyTorch's CPU archive of libtorch $version (once)"
		curl -fL -o "$target.zip" "https://download.pytorch.org/libtorch/cpu/libtorch-shared-with-deps-$version%2Bcpu.zip"
		unzip -q -o "$target.zip" -d "$target.unpacked"
		mv "$target.unpacked/libtorch" "$target"
		rm -r "$target.zip" "$target.unpacked"
	fi
	touch "$target/.installed"
}

for tool in go g++; do
	command -v $tool >/dev/null || fail "$tool is missing: factmill needs Go and g++ to build"
done
if [ -z "${LIBTORCH:-}" ]; then
	LIBTORCH=$cache/libtorch-$version
	[ -e "$LIBTORCH/.installed" ] || install_libtorch "$LIBTORCH"
fi
[ -e "$LIBTORCH/lib/libtorch_cpu.so" ] && [ -d "$LIBTORCH/include/ATen" ] ||
	fail "LIBTORCH=$LIBTORCH lacks lib/libtorch_cpu.so or include/ATen: name an unpacked libtorch archive or a pip torch folder"
LIBTORCH=$(cd "$LIBTORCH" && pwd)

# gotch asks the linker for libtorch and all of CUDA. Empty archives satisfy it,
# and the real libraries load through ours. That goes for libstdc++ too, since
# libtorch may bring a newer one than the system has.
for name in stdc++ torch torch_cpu c10 cuda cudart cublas cudnn caffe2_nvrtc nvrtc-builtins nvrtc nvToolsExt c10_cuda torch_cuda; do
	printf '!<arch>\n' >"$cache/link/lib$name.a"
done
cmp -s deploy/toolchain/cxx "$cache/link/cxx" || install -m 755 deploy/toolchain/cxx "$cache/link/cxx"

go mod download github.com/sugarme/gotch
gotch=$(go list -m -f '{{.Dir}}' github.com/sugarme/gotch)/libtch
flags=(-std=c++20 -fPIC -w -I"$LIBTORCH/include" -I"$LIBTORCH/include/torch/csrc/api/include")

# compile SOURCE HEADERS FLAG... skips the work if nothing changed.
compile() {
	local source=$1 headers=$2 object stamp
	object=$cache/native/$(basename "$source" .cpp).o
	shift 2
	stamp=$({ echo "$LIBTORCH $*"; cat "$source" $headers "$LIBTORCH/include/torch/csrc/api/include/torch/version.h"; } | sha256sum)
	[ "$stamp" != "$(cat "$object.stamp" 2>/dev/null)" ] || return 0
	say "compiling $(basename "$source") (up to a minute, once)"
	rm -f "$object.stamp"
	g++ "${flags[@]}" "$@" -c "$source" -o "$object"
	echo "$stamp" >"$object.stamp"
}
compile "$gotch/torch_api.cpp" $native/gotch_compat.h -O1 -I"$gotch" -include $native/gotch_compat.h &
for name in native layers; do compile $native/$name.cpp "$native/native.h $native/session.h $native/kernels.h" -O2; done
# The kernels' threads come from the OpenMP library that libtorch loads.
for name in int8 attention; do compile $native/$name.cpp $native/kernels.h -O3 -fopenmp; done
wait $!

library=$cache/native/libfactmill_torch.so
objects=("$cache"/native/{torch_api,native,layers,int8,attention}.o)
if [ ! -e "$library" ] || [ -n "$(find "${objects[@]}" -newer "$library")" ]; then
	# Without --no-as-needed a CUDA libtorch would never load its CUDA half.
	g++ -shared -s -o "$library.new" "${objects[@]}" -Wl,-soname,libfactmill_torch.so \
		-L"$LIBTORCH/lib" -Wl,--no-as-needed -ltorch -ltorch_cpu -lc10 -Wl,-rpath,"\$ORIGIN:$LIBTORCH/lib"
	mv "$library.new" "$library"
fi
ln -sf "$library" "$cache/link/"
echo "$LIBTORCH" >"$cache/native/libtorch.path"
