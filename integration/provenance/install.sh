#!/bin/sh
# Installs the programs that the provenance tests run into bin/: Husky, lefthook,
# pre-commit and actionlint. What is already there at the right version is kept.
set -eu

husky=9.1.7 lefthook=2.3.3 precommit=4.7.0 actionlint=1.7.12

bin=$(cd "$(dirname "$0")/../.." && pwd)/bin
home=$bin/hook-managers
stamp=$home/$husky-$lefthook-$precommit-$actionlint
[ -e "$stamp" ] && exit

rm -rf "$home"
mkdir -p "$home"
npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$home" "husky@$husky" "lefthook@$lefthook"
python3 -m venv "$home/python"
"$home/python/bin/pip" install --quiet --disable-pip-version-check "pre-commit==$precommit"
GOBIN=$bin go install "github.com/rhysd/actionlint/cmd/actionlint@v$actionlint"

ln -sf hook-managers/node_modules/.bin/husky hook-managers/python/bin/pre-commit "$bin"
# The package's own entry point starts Node only to run this.
ln -sf "$home"/node_modules/lefthook-*/bin/lefthook "$bin"
touch "$stamp"
