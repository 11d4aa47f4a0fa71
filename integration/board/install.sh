#!/bin/sh
# Installs the linters of the board's JavaScript, and Debian's Chromium, which the board's tests drive.
# Whatever is there already is kept.
set -eu
cd "$(dirname "$0")/../.."

pins=integration/board/package.json
linters=bin/board-linters
if ! cmp -s $pins $linters/installed; then
	mkdir -p $linters
	cp $pins $linters/
	npm install --prefix $linters --no-audit --no-fund --no-package-lock --ignore-scripts --loglevel error
	cp $pins $linters/installed
fi

command -v chromium >/dev/null && exit

sudo=sudo
[ "$(id -u)" -eq 0 ] && sudo=
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core >/dev/null
