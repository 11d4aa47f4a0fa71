#!/bin/sh
# Runs the unit and end-to-end tests, and prints how many statements of each package
# they reach together. It leaves the profile in the file named by its argument.
set -eu
profile=$(realpath "$1")
cd "$(dirname "$0")/.."

dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT
# Some tests run the program as another user.
chmod 755 "$dir"
mkdir -m 1777 "$dir/tests" "$dir/program"

layers='./cmd/... ./flows/... ./gitstate/... ./isolate/... ./routing/...'
measured=$(echo "$layers" | tr ' ' ,)
go build -tags cover -cover -coverpkg "$measured" -o "$dir/" ./cmd/git-dst

# A failed test fails the run, but only after the table.
status=0
DST_TEST_BIN=$dir DST_TEST_COVER=$dir/program \
	go test -count=1 -timeout 1h -cover -coverpkg "$measured" ./... -args -test.gocoverdir="$dir/tests" >"$dir/log" 2>&1 || status=1
sed 's/[[:space:]]*coverage: .*//' "$dir/log"
go tool covdata textfmt -i "$dir/tests,$dir/program" -o "$profile"

# The profile lacks a package that nothing loaded, so list all that have functions.
go list -f '{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}' $layers | tr '\n' '\0' | xargs -0 grep -l '^func ' |
	sed "s|^$PWD/||; s|/[^/]*\$||" | LC_ALL=C sort -u | awk -f integration/cover.awk - "$profile" || status=1
exit $status
