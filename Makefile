export CGO_ENABLED = 0

PROGRAM = bin/git-dst
PREFIX ?= $(HOME)/.local
DIST = bin/dist
TRIM = -trimpath
PLATFORMS = linux_amd64 linux_arm64 darwin_amd64 darwin_arm64 windows_amd64

.PHONY: build install uninstall dist test cover lint bench sweep docs tools

build:
	go build -o bin/ ./cmd/git-dst

man = share/man/man1/git-dst.1
bash = share/bash-completion/completions/git-dst
zsh = share/zsh/site-functions/_git-dst

# $(call share,DIR) writes the man page and the completions under DIR.
define share
	cd "$1" && mkdir -p $(dir $(man) $(bash) $(zsh))
	"$(PROGRAM)" help --man >"$1/$(man)"
	"$(PROGRAM)" completion bash >"$1/$(bash)"
	"$(PROGRAM)" completion zsh >"$1/$(zsh)"
endef

install: build
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install "$(PROGRAM)" "$(DESTDIR)$(PREFIX)/bin/"
	$(call share,$(DESTDIR)$(PREFIX))

uninstall:
	cd "$(DESTDIR)$(PREFIX)" && rm -f bin/git-dst $(man) $(bash) $(zsh)

# A release: an archive for each platform, a .deb for each Linux one, and their checksums.
stem = git-dst_$(VERSION)
assets = $(PLATFORMS:%=$(stem)_%.tar.gz) $(patsubst %,$(stem)_%.deb,$(filter linux_%,$(PLATFORMS)))
os = $(word 1,$(subst _, ,$*))
arch = $(word 2,$(subst _, ,$*))
dist: $(assets:%=$(DIST)/%)
	cd $(DIST) && sha256sum $(assets) >checksums.txt

$(DIST)/$(stem)_%.tar.gz: build
	$(if $(filter v%,$(VERSION)),,$(error Name the version, as in 'make dist VERSION=v1.2.3'))
	rm -rf $(@:.tar.gz=)
	GOOS=$(os) GOARCH=$(arch) go build $(TRIM) -ldflags='-s -w -X git-dst/cmd/cli.stamp=$(VERSION)' -o $(@:.tar.gz=)/bin/ ./cmd/git-dst
	$(call share,$(@:.tar.gz=))
	install -D -m 644 LICENSE $(@:.tar.gz=)/share/doc/git-dst/copyright
	@# Files only: unpacking must not change the modes of the user's directories.
	cd $(DIST) && find $(stem)_$* -type f | sort | tar -czf $(@F) --owner=0 --group=0 --mode=u=rwX,go=rX -T -
	rm -r $(@:.tar.gz=)

# Debian sorts 1.2.3~rc.1 before 1.2.3. The file's name keeps the hyphen, since GitHub would rename a tilde.
$(DIST)/$(stem)_%.deb: $(DIST)/$(stem)_%.tar.gz
	rm -rf $@.d && mkdir -p $@.d/DEBIAN $@.d/usr
	tar -xzf $< --strip-components=1 -C $@.d/usr
	cd $@.d/usr && gzip -9n $(man) && mv share/zsh/site-functions share/zsh/vendor-completions
	printf '%s\n' >$@.d/DEBIAN/control 'Package: git-dst' 'Version: $(subst -,~,$(VERSION:v%=%))' 'Architecture: $(arch)' \
		'Depends: git (>= 1:2.39), bubblewrap (>= 0.8)' 'Recommends: ca-certificates' 'Section: vcs' 'Priority: optional' \
		'Maintainer: The git dst authors' 'Description: delegate coding tasks to sandboxed models'
	install cmd/git-dst/deb/postinst cmd/git-dst/deb/prerm $@.d/DEBIAN
	chmod -R u=rwX,go=rX,g-s $@.d
	dpkg-deb --root-owner-group -Zgzip --build $@.d $@
	rm -r $@.d

# Installs what the tests need: system packages with sudo if any is missing, the rest into bin/.
tools: build
	sh integration/install.sh

lint: tools
	go vet ./...
	bin/golangci-lint run
	sh integration/board/lint.sh
	GOOS=darwin GOARCH=arm64 go build -o /dev/null ./cmd/git-dst
	GOOS=windows go build -o /dev/null ./cmd/git-dst
	go mod tidy -diff
	bin/git-dst help --markdown | diff -u docs/commands.md -

# AppArmor's profile attaches to a program named git-dst, and holds for all that it starts.
# A shell of that name thus gives the tests' own programs a sandbox on Ubuntu.
AS_DST = bin/shell/git-dst

test: lint
	install -D /bin/bash $(AS_DST)
	$(AS_DST) -c 'exec sh integration/test.sh'

# It builds a program of its own, and leaves bin/git-dst alone. Run 'make tools' once before.
cover:
	install -D /bin/bash $(AS_DST)
	$(AS_DST) -c 'exec sh integration/cover.sh bin/cover.out'

bench: tools
	test -x bin/peer/bin/deepseek-team || { python3 -m venv bin/peer && bin/peer/bin/pip install --quiet deepseek-team; }
	bash integration/bench.sh

sweep: build
	DST_TEST_BIN=$(CURDIR)/bin go test -run '^$$' -bench . -benchtime 1x -timeout 2h -v ./integration/sweep

docs: build
	bin/git-dst help --markdown >docs/commands.md
