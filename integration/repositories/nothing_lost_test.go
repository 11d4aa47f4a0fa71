package repositories

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"git-dst/integration/harness"
	"git-dst/isolate/scripted"
)

// shuffling returns shell commands that write, edit and move files among names that are often
// ignored, and change the rules. None removes a file, and no two files get the same content.
// Empty directories go at the end, since Git has none.
func shuffling(r *rand.Rand, n int) string {
	path := func() string {
		names := make([]string, 1+r.IntN(3))
		for i := range names {
			names[i] = []string{"a", "b", "lib", "build", "x.log"}[r.IntN(5)]
		}
		return strings.Join(names, "/")
	}
	edits := []string{
		`mkdir -p $(dirname $p); test -e $p || seq $n $((n+20)) >$p`, `mkdir -p $(dirname $p); test -e $p || echo $n >$p`,
		`test -f $p && echo $n >>$p`, `mkdir -p $(dirname $q); test -e $q || mv $p $q`, `mkdir -p $(dirname $q); test -e $q || mv ${p%%/*} $q`,
		`test -e $p.log || mv $p $p.log`, `test -d $p && echo "$(basename $q) #$n" | tr ' ' '\n' >>$p/.gitignore`, `echo "!$(basename $q)" >>.gitignore`,
	}
	var script strings.Builder
	for range n {
		fmt.Fprintf(&script, "p=%s q=%s n=%d; %s; ", path(), path(), 100*r.IntN(1e7), edits[r.IntN(len(edits))])
	}
	return "{ " + script.String() + "} 2>/dev/null; find . -path ./.git -prune -o -type d -empty -exec rmdir -p {} + 2>/dev/null; true"
}

// filesOf returns the content of each file in u's work tree.
func filesOf(u harness.User) map[string]string {
	files := map[string]string{}
	u.Must(fs.WalkDir(os.DirFS(u.Dir), ".", func(name string, d fs.DirEntry, err error) error {
		if name == ".git" {
			return fs.SkipDir
		} else if err != nil || d.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(u.Dir, name))
		files[name] = string(content)
		return err
	}))
	return files
}

// The same edits are made by a worker, over two attempts, and by hand in a twin directory. After
// accept, each of the twin's files is in the work tree or named as kept, and then it can be taken.
func TestNoByteIsLostUnderIgnoreRules(t *testing.T) {
	t.Parallel()
	const rounds = 4
	for i := range 2 * rounds {
		kind := []string{"overlay", "copy"}[i%2]
		t.Run(fmt.Sprint(kind, i), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(*seed, uint64(i)))
			u := harness.NewUser(t, scripted.FromBrief)
			twin := u.In(t.TempDir())
			committed, uncommitted := shuffling(r, 30), `mkdir -p mine; seq 50 >mine/draft; echo edited >>mine/tracked`
			for _, each := range []harness.User{u, twin} {
				each.Write(".gitignore", "*.log\nlib/\nbuild/\n")
				each.Write("mine/tracked", "tracked\n")
				each.Run("sh", "-c", committed)
				each.Sh("git init -q; git add --force .; git commit -qm first; " + uncommitted)
			}
			const private = "private.log" // ignored, so no worker sees it
			u.Write(".git/info/exclude", private)
			u.Write(private, "mine")
			u.Run("dst", "config", "set", "--project", "workspace", kind)
			before := filesOf(twin)

			first, second := "mkdir -p lib; test -d lib && mv mine lib/; "+shuffling(r, 25), shuffling(r, 25)
			twin.Run("sh", "-c", first+"; "+second)
			u.Run("dst", "run", "-w", "--dirty", "Edit\n$ "+first)
			u.Run("dst", "rework", "Edit again\n$ "+second)
			var shown []struct {
				ID   string
				Kept []string `json:"ignored_paths"`
			}
			u.Decode(u.Run("dst", "show", "--json"), &shown)
			u.Run("dst", "accept")

			want, got := filesOf(twin), filesOf(u)
			for name, content := range want {
				if got[name] == content {
					continue
				}
				if !slices.Contains(shown[0].Kept, name) {
					t.Errorf("%s is neither in the work tree nor named as kept", name)
				} else if slices.Contains(slices.Collect(maps.Values(before)), content) {
					t.Errorf("the user's file that moved to %s is not in the work tree", name)
				}
			}
			if len(shown[0].Kept) > 0 {
				u.Run("dst", "accept", "--allow", ".", shown[0].ID)
			}
			if want[private] = "mine"; !maps.Equal(filesOf(u), want) {
				t.Errorf("after %s\nand %s\ngot  %q\nwant %q", first, second, filesOf(u), want)
			}
		})
	}
}
