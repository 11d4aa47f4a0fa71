package toolchain_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"git-dst/isolate/sandbox"
	"git-dst/isolate/sandbox/sandboxtest"
	"git-dst/isolate/toolchain"
)

func TestMain(m *testing.M) {
	sandbox.Main(nil)
	os.Exit(m.Run())
}

// secret is in every file that no sandbox may see.
const secret = "SENTINEL"

// files maps paths to contents. "-> target" makes a link, and "#!" an executable.
type files map[string]string

// host is a user's machine with one project. Contents may name its home as $HOME.
type host struct {
	testing.TB
	home, root, mainRoot string
	checkout, state      string
	env                  map[string]string
	commands             []string
	overlay              bool
}

func newHost(t testing.TB) *host {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	h := &host{TB: t, home: dir + "/ho me", checkout: dir + "/checkout", state: dir + "/state", overlay: sandboxtest.HasOverlays()}
	h.root = h.home + "/project"
	h.env = map[string]string{"HOME": h.home, "PATH": sandbox.SystemPath}
	h.commit(files{"README": ""})
	return h
}

// eachWorkspace runs test with overlays and without.
func eachWorkspace(t *testing.T, test func(*host)) {
	for name, overlay := range map[string]bool{"overlay": true, "copy": false} {
		t.Run(name, func(t *testing.T) {
			sandboxtest.NeedWorkspace(t, name)
			h := newHost(t)
			h.overlay = overlay
			test(h)
		})
	}
}

func (h *host) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *host) write(dir string, tree files) {
	h.Helper()
	for name, content := range tree {
		path, content := filepath.Join(dir, name), strings.ReplaceAll(content, "$HOME", h.home)
		h.must(os.MkdirAll(filepath.Dir(path), 0o755))
		h.must(os.RemoveAll(path))
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			h.must(os.Symlink(target, path))
		} else if strings.HasPrefix(content, "#!") {
			h.must(os.WriteFile(path, []byte(content), 0o755))
		} else {
			h.must(os.WriteFile(path, []byte(content), 0o644))
		}
	}
}

// commit writes to the work tree and the baseline.
func (h *host) commit(tree files) {
	h.Helper()
	h.write(h.root, tree)
	h.write(h.checkout, tree)
}

// use puts a real tool of this machine on the host's PATH.
func (h *host) use(program string) {
	h.Helper()
	path, err := exec.LookPath(program)
	if err != nil && os.Getenv("CI") == "" {
		h.Skip(err)
	}
	h.must(err)
	h.env["PATH"] = filepath.Dir(path) + ":" + h.env["PATH"]
}

// shell runs a script as the user, in the work tree.
func (h *host) shell(script string) {
	h.Helper()
	cmd := exec.Command("/bin/sh", "-ec", script)
	cmd.Dir = h.root
	for name, value := range h.env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		h.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func (h *host) project() toolchain.Project {
	h.Helper()
	p := toolchain.Project{
		Root: h.root, MainRoot: h.mainRoot, Home: h.home, StateDir: h.state, Commands: h.commands, Overlay: h.overlay,
		Getenv: func(name string) string { return strings.ReplaceAll(h.env[name], "$HOME", h.home) },
		ReadFile: func(path string) ([]byte, error) {
			f, err := os.OpenInRoot(h.checkout, path)
			if err != nil {
				return nil, err
			}
			defer f.Close()
			return os.ReadFile(f.Name())
		},
	}
	h.must(fs.WalkDir(os.DirFS(h.checkout), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			p.Files = append(p.Files, path)
		}
		return err
	}))
	return p
}

func (h *host) discover() toolchain.Kit {
	h.Helper()
	kit, err := toolchain.Discover(h.project())
	h.must(err)
	return kit
}

// start opens a sandbox on a copy of the baseline.
func (h *host) start() *sandbox.Box {
	h.Helper()
	kit, workspace := h.discover(), h.TempDir()
	h.must(os.CopyFS(workspace, os.DirFS(h.checkout)))
	spec := sandbox.Spec{Dir: h.root, Env: kit.Env, Mounts: append(kit.Mounts,
		sandbox.Mount{Kind: sandbox.Writable, Source: workspace, Target: h.root},
		sandbox.Mount{Kind: sandbox.Scratch, Target: toolchain.CacheDir})}
	if h.overlay {
		spec.Scratch = h.TempDir()
		h.Cleanup(func() { _ = exec.Command("chmod", "-R", "u+rwx", spec.Scratch).Run() }) // overlays leave mode 000
	}
	box, err := sandbox.Start(h.Context(), spec)
	h.must(err)
	h.Cleanup(func() { box.Close() })
	return box
}

// expect runs a script in a new sandbox, which must also hold no secret.
func (h *host) expect(script, want string) {
	h.Helper()
	box := h.start()
	for _, step := range [][2]string{{script, want}, {`grep -rls ` + secret + ` /tmp /home "` + h.home + `"; env | grep ` + secret, ""}} {
		var out strings.Builder
		_, err := box.Run(h.Context(), sandbox.Shell(step[0], &out))
		h.must(err)
		if got := strings.TrimSpace(out.String()); got != step[1] {
			h.Errorf("%s\n got: %s\nwant: %s", step[0], got, step[1])
		}
	}
}

// says is a program that prints text.
func says(text string) string { return "#!/bin/sh\necho " + text }
