package toolchain_test

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
)

// newRustHost has a mirror of three crates, of which another project has fetched one.
func newRustHost(t *testing.T) *host {
	h := newHost(t)
	h.use("cargo")
	h.env["RUSTUP_HOME"] = cmp.Or(os.Getenv("RUSTUP_HOME"), os.Getenv("HOME")+"/.rustup")
	h.env["RUSTUP_TOOLCHAIN"] = os.Getenv("RUSTUP_TOOLCHAIN")
	programs, _, _ := strings.Cut(h.env["PATH"], ":")
	h.env["PATH"] = h.home + "/.cargo/bin:" + h.env["PATH"]

	dir := t.TempDir()
	mirror := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(mirror.Close)
	h.write(dir, files{"config.json": `{"dl":"` + mirror.URL + `/{crate}.crate"}`})
	for name, comment := range map[string]string{"used": "", "windows": "", "private": secret} {
		h.write(dir, files{name + "-1.0.0/Cargo.toml": cargoManifest(name), name + "-1.0.0/src/lib.rs": "// " + comment})
		h.shell(fmt.Sprintf("cd %q; tar czf %s.crate %[2]s-1.0.0", dir, name))
		archive, err := os.ReadFile(dir + "/" + name + ".crate")
		h.must(err)
		h.write(dir, files{name[:2] + "/" + name[2:4] + "/" + name: fmt.Sprintf(
			`{"name":%q,"vers":"1.0.0","deps":[],"features":{},"cksum":"%x","note":%q}`, name, sha256.Sum256(archive), comment)})
	}
	h.write(h.home, files{
		".cargo/bin":              "-> " + programs,
		".cargo/credentials.toml": "[registry]\ntoken = '" + secret + "'",
		".cargo/config.toml": "[source.crates-io]\nreplace-with = 'mirror'\n" +
			"[registries.mirror]\nindex = 'sparse+" + mirror.URL + "/'\ntoken = '" + secret + "'\n" +
			"[registries.work]\nindex = 'sparse+https://me:" + secret + "@example.com/'\n",
		"other/Cargo.toml": cargoManifest("other") + "[dependencies]\nprivate = '1'",
		"other/src/lib.rs": "",
	})
	h.shell("cd ../other; cargo fetch")
	return h
}

func cargoManifest(name string) string {
	return "[package]\nname = '" + name + "'\nversion = '1.0.0'\nedition = '2021'\n"
}

func TestRustSeesOnlyItsOwnCrates(t *testing.T) {
	h := newRustHost(t)
	h.write(h.home, files{"forked/Cargo.toml": cargoManifest("forked"), "forked/src/lib.rs": ""})
	h.shell("cd ../forked; git init -q; git add .; git -c user.name=a -c user.email=a@example.com commit -qm start")
	h.commit(files{"src/lib.rs": "pub use {forked, used};", "Cargo.toml": cargoManifest("app") +
		"[dependencies]\nused = '1'\nforked = { git = 'file://" + strings.ReplaceAll(h.home, " ", "%20") + "/forked' }\n" +
		"[target.'cfg(windows)'.dependencies]\nwindows = '1'\n"})
	h.shell("cargo check")
	h.adopt("Cargo.lock")
	h.expect("cargo check -q --locked && ls /cache/cargo/debug/deps | grep -c 'used.*rmeta'", "1")
}

func TestRustLibraryWithAnIgnoredLockFile(t *testing.T) {
	h := newRustHost(t)
	h.commit(files{"src/lib.rs": "pub use used;", "Cargo.toml": cargoManifest("app") + "[dependencies]\nused = '1'\n"})
	h.shell("cargo fetch")
	h.expect("cargo check -q && echo built", "built")
}

func TestCargoLockCannotChooseAnotherProjectsCrate(t *testing.T) {
	h := newRustHost(t)
	lock := "[[package]]\nname = \"private\"\nversion = \"1.0.0\"\nchecksum = %q\n"
	h.commit(files{
		"Cargo.toml":     cargoManifest("app"),
		"Cargo.lock":     fmt.Sprintf(lock+lock, strings.Repeat("0", 64), "private"),
		"sub/Cargo.toml": cargoManifest("sub"),
		"sub/Cargo.lock": "-> $HOME/other/Cargo.lock",
	})
	h.expect("ls ~/.cargo/registry 2>/dev/null", "")
}
