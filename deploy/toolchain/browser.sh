#!/usr/bin/env bash
# Makes sure of a browser for the tests of the HTML pages: one that is there, or else Debian's Chromium.
set -euo pipefail

for name in "${CHROMIUM:-}" chromium chromium-browser google-chrome; do
	if [[ -n $name ]] && command -v "$name" >/dev/null; then exit; fi
done
if ((EUID != 0)) || ! command -v apt-get >/dev/null; then
	echo "the tests need a browser: install Chromium or Chrome (on Debian, sudo apt-get install chromium), or set CHROMIUM to one" >&2
	exit 1
fi
echo "setup: installing Chromium with apt-get" >&2
export DEBIAN_FRONTEND=noninteractive
apt-get -qq update >&2
apt-get -qq -o DPkg::Lock::Timeout=120 install --yes --no-install-recommends chromium fonts-liberation >/dev/null
