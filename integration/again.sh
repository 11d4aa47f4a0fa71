#!/bin/sh
# Runs the core end-to-end tests once more, in the ways that the first run did not:
# on copied workspaces, with the race detector in the program itself, and never
# as root, who would hide permission faults.
set -eu
cd "$(dirname "$0")"

dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT
CGO_ENABLED=1 go build -race -o "$dir/" ../cmd/git-dst
go test -c -o "$dir/" . ./replay
cp -R testdata "$dir"
chmod -R a+rX "$dir"
cd "$dir"

# The real agents are installed where this user may not be able to read.
agents='TestScripts/agents_|TestNoCredentialReachesAProvider'
user=
[ "$(id -u)" != 0 ] || user='setpriv --reuid=65534 --regid=65534 --clear-groups'
for test in ./*.test; do
	$user env -i CI="${CI-}" HOME=/nonexistent PATH=/usr/local/bin:/usr/bin:/bin \
		DST_TEST_BIN="$dir" DST_TEST_WORKSPACE=copy "$test" -test.skip "$agents"
done
