#!/bin/sh
# Checks the board's JavaScript, with the linters that install.sh installs.
set -eu
cd "$(dirname "$0")/../.."

tools=bin/board-linters/node_modules/.bin
$tools/eslint --config integration/board/eslint.config.js --max-warnings 0 cmd/board/assets/js
$tools/tsc --project integration/board/tsconfig.json
