#!/bin/bash
# Runs every benchmark that has a goal, and then repeats the rows that missed theirs.
set -euo pipefail
cd "$(dirname "$0")/.."

log=$(mktemp)
trap 'rm "$log"' EXIT

status=0
DST_TEST_BIN=$PWD/bin go test -p 1 -run '^$' -bench . -benchtime 1x -timeout 1h -v $(go list ./integration/... | grep -v /sweep) |
	tee "$log" || status=1
if missed=$(grep ' MISSED$' "$log"); then
	printf '\nMissed goals:\n%s\n' "$missed"
fi
exit $status
