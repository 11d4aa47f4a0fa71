package workspace_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"git-dst/isolate/sandbox"
	"git-dst/isolate/sandbox/sandboxtest"
	"git-dst/isolate/workspace"
)

func TestMain(m *testing.M) {
	sandbox.Main(nil)
	os.Exit(m.Run())
}

// list prints every path with its type, and every file's content.
const list = `find . -printf '%p %y %l\n' | sort; grep -r '' . | sort`

// bench makes workspaces that share one pool.
type bench struct {
	t   *testing.T
	dir string
	n   int
}

func newBench(t *testing.T) *bench {
	b := &bench{t: t, dir: t.TempDir()}
	t.Cleanup(func() { _ = workspace.RemoveAll(b.dir) })
	return b
}

func (b *bench) path() string {
	b.n++
	return filepath.Join(b.dir, fmt.Sprint(b.n))
}

func (b *bench) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// run returns what script printed in a new workspace, and a new layer of its changes.
func (b *bench) run(kind workspace.Kind, layers []string, script string) (output, layer string) {
	b.t.Helper()
	w, err := workspace.New(kind, b.path(), layers, filepath.Join(b.dir, "pool"))
	b.must(err)
	box, err := sandbox.Start(b.t.Context(), sandbox.Spec{Dir: "/tree", Mounts: []sandbox.Mount{w.Mount("/tree")}})
	b.must(err)
	var out strings.Builder
	_, err = box.Run(b.t.Context(), sandbox.Shell(script, &out))
	box.Close()
	b.must(err)
	layer = b.path()
	b.must(w.SaveLayer(layer))
	b.must(w.Release())
	return out.String(), layer
}

// usual is the kind of workspace that this machine would use.
func usual() workspace.Kind {
	if sandboxtest.HasOverlays() {
		return workspace.Overlay
	}
	return workspace.Copy
}

func (b *bench) bottom(script string) []string {
	empty := b.path()
	b.must(os.Mkdir(empty, 0o755))
	_, layer := b.run(usual(), []string{empty}, script)
	return []string{layer}
}

// edits returns a script that puts files, directories and links in each other's places.
func edits(r *rand.Rand) string {
	script := "exec 2>/dev/null; "
	for range 6 {
		name := "."
		for range 1 + r.IntN(3) {
			name += "/" + string("ab"[r.IntN(2)])
		}
		script += fmt.Sprintf("p=%s n=%d; ", name, r.Int()) + []string{
			"mkdir -p $p; echo $n >$p/a; echo $n >$p/b", "echo $n >$p", "rm -rf $p", "rm -rf $p; echo $n >$p",
			"rm -rf $p; mkdir -p $p/a; echo $n >$p/a/b", "rm -rf $p; ln -s b $p",
		}[r.IntN(6)] + "; "
	}
	return script
}

// The kernel's overlay is the model for a copy that is reused for one stack of layers after another.
func TestACopyShowsWhatAnOverlayDoes(t *testing.T) {
	sandboxtest.NeedOverlays(t)
	b, r := newBench(t), rand.New(rand.NewPCG(1, 2))
	stacks := [][]string{b.bottom("mkdir -p a/a a/b b/a; for d in a/a a/b b/a; do echo 0 >$d/a; echo 0 >$d/b; done")}
	layers := stacks[0]
	for range 16 {
		if r.IntN(3) > 0 {
			layers = stacks[r.IntN(len(stacks))]
		}
		script := list + "; echo ==; " + edits(r) + list
		want, _ := b.run(workspace.Overlay, layers, script)
		got, layer := b.run(workspace.Copy, layers, script)
		if got != want {
			t.Fatalf("%s\nprinted in a copy:\n%s\nand in an overlay:\n%s", script, got, want)
		}
		stacks = append(stacks, append([]string{layer}, layers...))
		if saved, _ := b.run(workspace.Overlay, stacks[len(stacks)-1], list); !strings.HasSuffix(want, "==\n"+saved) {
			t.Fatalf("%s\nprinted:\n%s\nbut its layer shows:\n%s", script, want, saved)
		}
	}
}

func TestAnUntouchedFileIsNotCopiedAgain(t *testing.T) {
	b := newBench(t)
	layers := b.bottom("echo 0 >low")
	_, upper := b.run(usual(), layers, "mkdir built; echo 1 >built/kept; echo 1 >built/changed")
	layers = append([]string{upper}, layers...)
	const script = "stat -c '%i %z' low built/kept; cat built/changed; echo 2 >built/changed"
	first, _ := b.run(workspace.Copy, layers, script)
	if second, _ := b.run(workspace.Copy, layers, script); second != first {
		t.Errorf("first:\n%s\nthen:\n%s", first, second)
	}
}

func TestAHiddenFileDoesNotComeBack(t *testing.T) {
	b := newBench(t)
	layers := b.bottom("mkdir -p a/b; echo old >a/b/file")
	_, upper := b.run(usual(), layers, "rm -r a; mkdir -p a/b")
	layers = append([]string{upper}, layers...)
	for range 2 {
		if got, _ := b.run(workspace.Copy, layers, "ls a/b; echo new >a/b/file"); got != "" {
			t.Errorf("the copy has %s", got)
		}
	}
}
