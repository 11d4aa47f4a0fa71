export CGO_ENABLED = 0

.PHONY: build install test lint bench docs tools

build:
	go build -o bin/ ./cmd/git-dst

install:
	go install ./cmd/git-dst

# Installs what the tests need: system packages with sudo if any is missing, the rest into bin/.
tools: build
	sh integration/install.sh

lint: tools
	go vet ./...
	bin/golangci-lint run
	GOOS=darwin GOARCH=arm64 go build -o /dev/null ./cmd/git-dst
	GOOS=windows go build -o /dev/null ./cmd/git-dst
	go mod tidy -diff
	bin/git-dst help --markdown | diff -u docs/commands.md -

test: lint
	CGO_ENABLED=1 go test -race ./cmd/... ./flows/... ./gitstate/... ./isolate/... ./routing/...
	DST_TEST_BIN=$(CURDIR)/bin go test -count=1 ./integration/...
	sh integration/again.sh

bench: tools
	test -x bin/peer/bin/deepseek-team || { python3 -m venv bin/peer && bin/peer/bin/pip install --quiet deepseek-team; }
	DST_TEST_BIN=$(CURDIR)/bin go test -p 1 -run '^$$' -bench . -benchtime 1x -timeout 1h -v ./integration/...

docs: build
	bin/git-dst help --markdown >docs/commands.md
