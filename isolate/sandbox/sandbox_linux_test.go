package sandbox_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"git-dst/isolate/sandbox"
	"git-dst/isolate/sandbox/sandboxtest"
	"git-dst/isolate/workspace"
)

func TestMain(m *testing.M) {
	sandbox.Main(func(_ context.Context, _ io.Reader, out io.Writer) error {
		_, keyring := unix.KeyctlGetKeyringID(unix.KEY_SPEC_SESSION_KEYRING, false)
		_, vsock := unix.Socket(unix.AF_VSOCK, unix.SOCK_STREAM, 0)
		_, err := fmt.Fprint(out, os.Getpid(), " ", keyring, ", ", vsock)
		return err
	})
	os.Exit(m.Run())
}

func start(t *testing.T, spec sandbox.Spec) *sandbox.Box {
	t.Helper()
	box, err := sandbox.Start(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { box.Close() })
	return box
}

func run(t *testing.T, box *sandbox.Box, script string) (string, int) {
	t.Helper()
	var out strings.Builder
	exit, err := box.Run(t.Context(), sandbox.Shell(script, &out))
	if err != nil {
		t.Fatalf("%s: %v", script, err)
	}
	return strings.TrimSpace(out.String()), exit
}

func TestBoxIsBare(t *testing.T) {
	t.Setenv("HOST_SECRET", "x")
	hostFile := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(hostFile, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	box := start(t, sandbox.Spec{Env: []string{"GIVEN=yes"}})
	for script, want := range map[string]string{
		`echo "$GIVEN,$HOST_SECRET"`:                           "yes,",
		`grep CapEff /proc/self/status`:                        "CapEff:\t0000000000000000",
		`id -un`:                                               "worker",
		`test -e ` + hostFile + ` || echo no`:                  "no",
		`touch /usr/x /x /dev/x 2>&1 | grep -c Read`:           "3",
		`unshare -U true 2>/dev/null || echo no`:               "no",
		`test -w /proc/sys/kernel/core_pattern || echo no`:     "no",
		`readlink /proc/1/fd/0 || echo no`:                     "no",
		`cut -sd: -f1 /proc/net/dev | grep -cw lo`:             "1",
		`ls /proc/self/fd | xargs`:                             "0 1 2 3",
		`kill 1; kill -9 1; kill -QUIT 1; echo lives`:          "lives",
		`(sleep 0 &); sleep .2; grep -l zombie /proc/*/status`: "",
	} {
		if got, _ := run(t, box, script); got != want {
			t.Errorf("%s\n got %q, want %q", script, got, want)
		}
	}
}

func TestSelfRunsAsInitUnderTheFilter(t *testing.T) {
	var out strings.Builder
	if _, err := start(t, sandbox.Spec{}).Run(t.Context(), sandbox.Command{Self: true, Output: &out}); err != nil {
		t.Fatal(err)
	}
	if want := "1 function not implemented, function not implemented"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestHostServesAPort(t *testing.T) {
	box := start(t, sandbox.Spec{Ports: []int{7001}})
	go func(l net.Listener) {
		defer l.Close()
		if conn, err := l.Accept(); err == nil {
			fmt.Fprintln(conn, "from the host")
			conn.Close()
		}
	}(box.Listener(7001))
	if got, _ := run(t, box, `bash -c 'cat </dev/tcp/127.0.0.1/7001'`); got != "from the host" {
		t.Errorf("got %q", got)
	}
}

func TestOverlayKeepsWritesApart(t *testing.T) {
	sandboxtest.NeedOverlays(t)
	lower, dir := filepath.Join(t.TempDir(), "a:b,c"), t.TempDir()
	if err := os.Mkdir(lower, 0o755); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = workspace.RemoveAll(dir) })
	box := start(t, sandbox.Spec{Dir: "/tree", Mounts: []sandbox.Mount{{Kind: sandbox.Overlay, Layers: []string{lower}, Source: dir, Target: "/tree"}}})
	if out, exit := run(t, box, "echo new >file"); exit != 0 {
		t.Fatal(out)
	}
	if data, _ := os.ReadFile(filepath.Join(dir, sandbox.UpperDir, "file")); string(data) != "new\n" {
		t.Errorf("upper holds %q", data)
	}
	if entries, _ := os.ReadDir(lower); len(entries) > 0 {
		t.Errorf("the layer gained %v", entries)
	}
}

func TestATreeInATemporaryDirectoryKeepsItsPath(t *testing.T) {
	const dir = "/var/tmp/tree"
	box := start(t, sandbox.Spec{Dir: dir, Mounts: []sandbox.Mount{{Source: t.TempDir(), Target: dir}}})
	if got, _ := run(t, box, "pwd -P"); got != dir {
		t.Errorf("got %q", got)
	}
}

func TestNoMountPointIsMadeThroughALink(t *testing.T) {
	tree := t.TempDir()
	if err := errors.Join(os.Mkdir(filepath.Join(tree, "real"), 0o755), os.Symlink("real", filepath.Join(tree, "link"))); err != nil {
		t.Fatal(err)
	}
	for _, outer := range []sandbox.Mount{
		{Kind: sandbox.Writable, Source: tree, Target: "/tree"},
		{Kind: sandbox.Overlay, Source: t.TempDir(), Layers: []string{t.TempDir(), tree}, Target: "/tree"},
	} {
		for _, target := range []string{"/tree/link", "/tree/link/a/b"} {
			_, err := sandbox.Start(t.Context(), sandbox.Spec{Mounts: []sandbox.Mount{outer, {Kind: sandbox.Scratch, Target: target}}})
			if err == nil || !strings.Contains(err.Error(), "link is a symbolic link") {
				t.Errorf("%s: got %v", target, err)
			}
		}
	}
}

func TestCloseEndsBackgroundWriters(t *testing.T) {
	dir := t.TempDir()
	box := start(t, sandbox.Spec{Dir: "/out", Mounts: []sandbox.Mount{{Kind: sandbox.Writable, Source: dir, Target: "/out"}}})
	run(t, box, `(while :; do echo x >>log; echo noise; done) & until test -s log; do :; done`)
	box.Close()
	before, _ := os.ReadFile(filepath.Join(dir, "log"))
	time.Sleep(50 * time.Millisecond)
	if after, _ := os.ReadFile(filepath.Join(dir, "log")); len(after) != len(before) {
		t.Errorf("the log grew from %d to %d bytes after Close", len(before), len(after))
	}
}

func TestCancelEndsOnlyTheCommand(t *testing.T) {
	box := start(t, sandbox.Spec{})
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := box.Run(ctx, sandbox.Shell("sleep 60", nil)); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v", err)
	}
	if _, exit := run(t, box, "exit 3"); exit != 3 {
		t.Errorf("exit %d, want 3", exit)
	}
}

func TestLimitsStopTheBox(t *testing.T) {
	for cause, script := range map[string]string{
		"more than 40 processes": `for i in $(seq 50); do sleep 20 & done; wait`,
		"more than 200 MiB":      `(head -c 250000000 /dev/zero; sleep 20) | tail -c 250000000`,
	} {
		box := start(t, sandbox.Spec{Limits: sandbox.Limits{Processes: 40, Memory: 200 << 20}})
		if _, err := box.Run(t.Context(), sandbox.Shell(script, nil)); !errors.Is(err, sandbox.ErrLimit) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		box, err := sandbox.Start(b.Context(), sandbox.Spec{})
		if err != nil {
			b.Fatal(err)
		}
		box.Close()
	}
}
