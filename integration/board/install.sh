#!/bin/sh
# Installs Debian's Chromium, which the board's tests drive, unless it is there.
set -eu

command -v chromium >/dev/null && exit

sudo=sudo
[ "$(id -u)" -eq 0 ] && sudo=
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core >/dev/null
