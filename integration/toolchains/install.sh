#!/bin/sh
# Installs into bin/toolchains what this directory's tests need beyond Go, Node,
# Python, Rust, Make, a C compiler and PostgreSQL.
set -eu

pnpm=pnpm@10.34.11
django='django==5.2.20 psycopg[binary]==3.3.11'

dir=$(cd "$(dirname "$0")/../.." && pwd)/bin/toolchains
wanted="$dir $pnpm $django"
[ "$(cat "$dir/installed" 2>/dev/null)" = "$wanted" ] && exit

rm -rf "$dir"
npm install --global --prefix "$dir/pnpm" --no-audit --no-fund --loglevel error "$pnpm"
python3 -m venv "$dir/django"
set -f
"$dir/django/bin/pip" install --quiet --disable-pip-version-check $django
echo "$wanted" >"$dir/installed"
