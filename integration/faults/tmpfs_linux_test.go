package faults_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"git-dst/integration/harness"
	"git-dst/isolate/sandbox/sandboxtest"
)

const insideVariable = "DST_TEST_INSIDE"

// inOwnMounts runs body, the whole of a test, in a mount namespace that ends with it.
func inOwnMounts(t *testing.T, body func()) {
	if os.Getenv(insideVariable) != "" {
		body()
		return
	}
	t.Parallel()
	if out, err := exec.Command("unshare", "--mount", "--map-root-user", "true").CombinedOutput(); err != nil {
		sandboxtest.Skip(t, "no mounts of its own: "+strings.TrimSpace(string(out)))
	}
	cmd := exec.Command("unshare", "--mount", "--map-root-user", os.Args[0], "-test.run", "^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$", "-test.timeout=5m", "-test.v")
	cmd.Env = append(os.Environ(), insideVariable+"=1", "DST_TEST_BIN="+harness.BinDir)
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()) {
		t.Fatalf("%v\n%s", err, out)
	}
}

// disk is the directory of a small file system.
type disk struct {
	t   testing.TB
	dir string
}

func newDisk(t testing.TB, dir string, mib int) disk {
	t.Helper()
	mount(t, dir, "tmpfs", fmt.Sprintf("size=%dm,nr_inodes=4k,mode=700", mib))
	return disk{t, dir}
}

func mount(t testing.TB, dir, kind, options string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(dir, 0o700), syscall.Mount(kind, dir, kind, 0, options)); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Unmount(dir, syscall.MNT_DETACH) })
}

func (d disk) stat() (fs syscall.Statfs_t) {
	d.t.Helper()
	if err := syscall.Statfs(d.dir, &fs); err != nil {
		d.t.Fatal(err)
	}
	return fs
}

func (d disk) usedMiB() int {
	fs := d.stat()
	return int(fs.Blocks-fs.Bfree) * int(fs.Bsize) >> 20
}

// leave fills the disk but for some pages, until free is called.
func (d disk) leave(pages int) (free func()) {
	d.t.Helper()
	fs, filler := d.stat(), filepath.Join(d.dir, "filler")
	if err := os.WriteFile(filler, make([]byte, (int(fs.Bavail)-pages)*int(fs.Bsize)), 0o600); err != nil {
		d.t.Fatal(err)
	}
	return func() { _ = os.Remove(filler) }
}
