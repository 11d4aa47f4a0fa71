#!/bin/sh
# Installs what the tests need. Whatever is there already is kept.
set -eu
cd "$(dirname "$0")/.."

linter=2.16.0

missing=
need() { package=$1; shift; "$@" >/dev/null 2>&1 || missing="$missing $package"; }
need gcc command -v cc
need ccache command -v ccache
need npm command -v npm
need python3-venv python3 -c 'import ensurepip'
need cargo command -v cargo
need git-lfs command -v git-lfs
need openssh-client command -v ssh-keygen
need man-db command -v man
need zsh command -v zsh
need postgresql sh -c 'command -v pg_ctl || ls /usr/lib/postgresql/*/bin/pg_ctl'
if [ -n "$missing" ]; then
	command -v apt-get >/dev/null || { echo "Install these packages, and run this again:$missing" >&2; exit 1; }
	sudo=sudo
	[ "$(id -u)" != 0 ] || sudo=
	$sudo apt-get update -q
	$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends $missing
fi

# Bubblewrap is installed the way that users get it. The demo then proves that it works.
bin/git-dst demo --with-sandbox >/dev/null

if ! bin/golangci-lint version 2>/dev/null | grep -qF " $linter "; then
	GOBIN=$PWD/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$linter"
fi

agents=isolate/worker/testdata/agents/package.json
if ! cmp -s $agents bin/agents/installed; then
	mkdir -p bin/agents
	cp $agents bin/agents/
	npm install --prefix bin/agents --no-audit --no-fund --no-package-lock --loglevel error
	cp $agents bin/agents/installed
fi

for script in integration/*/install.sh; do
	sh "$script"
done
