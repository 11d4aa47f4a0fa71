package shipping_test

import (
	"path/filepath"
	"runtime"
	"testing"

	"git-dst/integration/harness"
)

func (c customer) runsDemo() {
	c.T.Helper()
	c.Contains(c.sh(`command -v git-dst; git dst demo`), c.prefix+"/bin/git-dst", "checks passed", "\nPASS\n")
}

func (c customer) readsManual() {
	c.T.Helper()
	harness.Need(c.T, "man")
	c.Contains(c.sh(`git dst --help`), "GIT-DST(1)", "git dst auth set [--provider NAME]", "--max-cost USD", "EXIT STATUS")
}

func TestGoInstallFromAClone(t *testing.T) {
	c, dev, clone := newCustomer(t, "go"), developer(t), t.TempDir()
	dev.Run("git", "clone", "--quiet", "--depth=1", "file://"+dev.Dir, clone)
	// The compiler's cache does not serve a new directory, and optimizing is a third of the work.
	dev.In(clone).With("GOBIN="+c.prefix+"/bin").Run("go", "install", "-gcflags=git-dst/...=-N -l -dwarf=false", "./cmd/git-dst")
	dev.Run("rm", "-rf", clone)
	c.runsDemo()
}

func TestReplacingAndRemovingKeepWhatIsYours(t *testing.T) {
	c := newCustomer(t, ".local")
	runMake(t, "install", "PREFIX="+c.prefix)
	c.readsManual()
	c.sh(`git init -q && git commit -q --allow-empty -m start
		echo ` + harness.Key + ` | git dst auth set --stdin
		git dst hooks install --git
		git dst config set max_workers 3
		git dst config set --project max_cost 0.25
		git dst run -w --scope file "$(printf 'Write\n$ echo kept >file')"`)
	const yours = `git dst config show --effective; git dst auth status; git dst diff`
	before := c.sh(yours)

	runMake(t, "install", "PREFIX="+c.prefix)
	runMake(t, "uninstall", "PREFIX="+c.prefix)
	if left := c.sh(`find ~/.local/bin ~/.local/share -type f`); left != "" {
		t.Errorf("uninstall left %s", left)
	}
	c.sh(`git commit -q --allow-empty -m 'Git works without it'`)

	runMake(t, "install", "PREFIX="+c.prefix)
	if after := c.sh(yours); after != before {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
	c.Contains(c.sh(`git dst accept --commit; git show HEAD:file; git dst run 'A question'`), "\nkept\n")
	if requests := c.Provider.Requests(); requests[len(requests)-1].Key != harness.Key {
		t.Error("the saved key was not sent")
	}
}

func TestRelease(t *testing.T) {
	t.Parallel()
	harness.Need(t, "dpkg-deb")
	const version = "v1.2.3-rc.1"
	dist, platform := t.TempDir(), "linux_"+runtime.GOARCH
	// Without -trimpath the compiler's cache serves, and only the linker runs.
	runMake(t, "dist", "VERSION="+version, "PLATFORMS="+platform, "DIST="+dist, "TRIM=")
	asset := filepath.Join(dist, "git-dst_"+version+"_"+platform)

	t.Run("archive", func(t *testing.T) {
		c := newCustomer(t, ".local")
		c.Contains(c.In(dist).Run("sha256sum", "--check", "checksums.txt"), ".tar.gz: OK", ".deb: OK")
		c.Run("mkdir", c.prefix)
		c.Run("tar", "-xzf", asset+".tar.gz", "--strip-components=1", "-C", c.prefix)
		c.Contains(c.sh(`git dst version`), "git dst "+version)
		c.runsDemo()
		c.readsManual()
	})

	t.Run("deb", func(t *testing.T) {
		c := newCustomer(t, "root/usr")
		c.Contains(c.Run("dpkg-deb", "--field", asset+".deb"), "Version: 1.2.3~rc.1\n", "Depends: git (>= 1:2.39), bubblewrap")
		// Beyond the package's own files, upgrading and purging touch only the AppArmor profile.
		if got := c.Run("sh", "-c", `dpkg-deb --ctrl-tarfile "$0" | tar -t`, asset+".deb"); got != "./\n./control\n./postinst\n./prerm" {
			t.Errorf("control files: %s", got)
		}
		c.Run("dpkg-deb", "--extract", asset+".deb", filepath.Dir(c.prefix))
		c.In(c.prefix).Run("ls", "share/bash-completion/completions/git-dst", "share/zsh/vendor-completions/_git-dst")
		c.runsDemo()
		c.readsManual()
	})

	t.Run("agreement", func(t *testing.T) { testAgreement(t, dist, version) })
}

// testAgreement runs the release workflow's check on assets that were built as version.
func testAgreement(t *testing.T, dist, version string) {
	dev := developer(t)
	script := filepath.Join(dev.Dir, ".github/agree.sh")
	dev = dev.In(t.TempDir())
	// The same program under a stable release's name.
	dev.Sh(`tar -xzf "$0"/*.tar.gz && mv git-dst_* "$1" && tar -I "gzip -1" -cf "$0/$1.tar.gz" "$1"`, dist, "git-dst_v1.2.3_linux_"+runtime.GOARCH)
	for _, c := range []struct{ tag, prerelease, changelog, complaint string }{
		{version, "true", version, ""},
		{version, "false", version, "prerelease flag"},
		{version, "true", "v1.2.2", "CHANGELOG.md"},
		{"v1.2.3", "true", "v1.2.3", "prerelease flag"},
		{"v1.2.3", "false", "v1.2.3", "The program's version"},
		{"v1.2", "false", "v1.2", "not like v1.2.3"},
	} {
		dev.Write("CHANGELOG.md", "# Changelog\n\n## "+c.changelog+"\n\n## v1.0.0\n")
		out, err := dev.Command("bash", script, c.tag, c.prerelease, dist).CombinedOutput()
		if dev.Contains(string(out), c.complaint); (err == nil) != (c.complaint == "") {
			t.Errorf("%+v: %v\n%s", c, err, out)
		}
	}
}
