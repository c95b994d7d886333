#!/usr/bin/env bash
# Finds or installs libtorch, and builds the shared library that joins it to Go.
# LIBTORCH may name PyTorch's unpacked archive or a pip torch folder, CPU or CUDA.
set -euo pipefail
cd "$(dirname "$0")/../.."

version=2.10.0
cache="${XDG_CACHE_HOME:-$HOME/.cache}/factmill"
mkdir -p "$cache/link"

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
deploy/toolchain/glue.sh "$LIBTORCH" "$gotch" models/tensor/native "$cache/native"
ln -sf "$cache/native/libfactmill_torch.so" "$cache/link/"
echo "$LIBTORCH" >"$cache/native/libtorch.path"
