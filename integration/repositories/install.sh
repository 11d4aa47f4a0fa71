#!/bin/sh
# Installs into bin/current-git a Git that has reftable, and git-lfs, from conda-forge.
# They stay off PATH, so every other test runs with the machine's own Git.
set -eu

packages='git=2.56.0 git-lfs'

dir=$(cd "$(dirname "$0")/../.." && pwd)/bin/current-git
wanted="$dir $packages"
[ "$(cat "$dir/installed" 2>/dev/null)" = "$wanted" ] && exit

if ! command -v micromamba >/dev/null; then
	cat >&2 <<END
micromamba is not installed, so the tests of reftable repositories will be skipped, as will those of LFS
unless git-lfs is on PATH. To run them, install micromamba (https://mamba.readthedocs.io) and run this again,
or put Git 2.45 or later and git-lfs on PATH.
END
	exit
fi

rm -rf "$dir"
micromamba create --quiet --yes --prefix "$dir" --override-channels --channel conda-forge $packages >/dev/null
echo "$wanted" >"$dir/installed"
