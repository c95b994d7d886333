# Source this to run go commands on packages that link libtorch, after `make setup`.
# The flags do not name libtorch itself, so changing it recompiles no Go code.
FACTMILL_CACHE="${XDG_CACHE_HOME:-$HOME/.cache}/factmill"
export CGO_ENABLED=1
export CXX="$FACTMILL_CACHE/link/cxx"
export CGO_LDFLAGS="-L$FACTMILL_CACHE/link -Wl,--as-needed -lfactmill_torch -Wl,--allow-shlib-undefined -Wl,-rpath,\$ORIGIN/../lib/factmill"
export LD_LIBRARY_PATH="$FACTMILL_CACHE/native${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
export PATH="$FACTMILL_CACHE/tools/bin:$PATH"
unset FACTMILL_CACHE
