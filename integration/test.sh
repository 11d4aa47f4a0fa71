#!/bin/sh
# Runs every test, and then lists those that this machine's kernel ruled out.
set -eu
cd "$(dirname "$0")/.."

DST_TEST_SKIPPED=$(mktemp)
export DST_TEST_SKIPPED
trap 'sort -u "$DST_TEST_SKIPPED"; rm "$DST_TEST_SKIPPED"' EXIT

CGO_ENABLED=1 GORACE=atexit_sleep_ms=0 go test -race ./cmd/... ./flows/... ./gitstate/... ./isolate/... ./routing/...
DST_TEST_BIN=$PWD/bin go test -count=1 ./integration/...
sh integration/again.sh
