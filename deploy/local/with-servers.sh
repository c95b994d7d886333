#!/usr/bin/env bash
# Runs a command with the local servers up, and stops them afterwards unless they were up before.
set -euo pipefail
servers="$(dirname "$0")/servers.sh"
(exec 3<>"/dev/tcp/127.0.0.1/${LOCAL_KAFKA_PORT:-9092}") 2>/dev/null || trap '"$servers" down' EXIT
"$servers" up
"$@"
