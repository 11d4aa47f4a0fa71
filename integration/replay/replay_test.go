package replay

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	"git-dst/flows/scope"
	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
	"git-dst/integration/harness"
	"git-dst/isolate/sandbox/sandboxtest"
	"git-dst/isolate/scripted"
)

var (
	repoFlag    = flag.String("repo", "", "replay the local repository at `PATH`")
	commitsFlag = flag.Int("commits", 200, "replay the last `N` first-parent commits of its HEAD")
)

func TestMain(m *testing.M) { harness.Main(m) }

func TestRepository(t *testing.T) {
	if *repoFlag == "" {
		t.Skip("name a repository with -repo")
	}
	source, err := filepath.Abs(*repoFlag)
	if err != nil {
		t.Fatal(err)
	}
	onEachWorkspace(t, func(t *testing.T, kind string) { replay(t, source, *commitsFlag, kind) })
}

func onEachWorkspace(t *testing.T, test func(t *testing.T, kind string)) {
	for _, kind := range []string{"overlay", "copy"} {
		t.Run(kind, func(t *testing.T) {
			sandboxtest.NeedWorkspace(t, kind)
			t.Parallel()
			test(t, kind)
		})
	}
}

// replayer is a user whose repository starts with one commit of source, and gets the rest from workers alone.
type replayer struct {
	harness.User
	source string
	store  object.Store
	script atomic.Pointer[scripted.Script]
}

func replay(t *testing.T, source string, n int, kind string) {
	r := &replayer{source: source, store: object.Through(git.User(source))}
	defer r.store.Close()
	r.User = harness.NewUser(t, func(req scripted.Request) scripted.Step { return (*r.script.Load())(req) })
	commits := strings.Fields(r.In(source).Run("git", "rev-list", "--first-parent", "--reverse", "-n", strconv.Itoa(n+1), "HEAD"))
	if len(commits) <= n {
		t.Fatalf("%s has only %d commits after its first", source, len(commits)-1)
	}
	r.Run("git", "init", "-q", "--object-format", r.In(source).Run("git", "rev-parse", "--show-object-format"))
	r.checkOut(commits[0])
	r.Run("dst", "config", "set", "--project", "workspace", kind)
	r.Run("dst", "config", "set", "--project", "expose", scope.Everything)
	replayed, files := 0, 0
	for i, commit := range commits[1:] {
		before, after := r.treeOf(commits[i]), r.treeOf(commit)
		changes, err := object.Diff(r.store, before, after)
		if err != nil {
			t.Fatal(err)
		}
		if slices.ContainsFunc(changes, func(c object.Change) bool { return c.Old.Mode == object.Submodule || c.New.Mode == object.Submodule }) {
			t.Logf("%s changes a submodule, which no worker may do; checked out instead", commit)
			r.checkOut(commit)
			continue
		}
		r.work(changes)
		if got := r.accept(i%2 == 0); got != after {
			t.Fatalf("%s: the tree is %s, want %s, from changes to %q\n%s", commit, got, after, object.Paths(changes), r.Run("dst", "diff", "--summary", "--stat"))
		}
		if status := r.Run("git", "status", "--porcelain", "--ignored"); status != "" {
			t.Fatalf("%s: the work tree is not the commit:\n%s", commit, status)
		}
		replayed, files = replayed+1, files+len(changes)
	}
	r.Run("git", "fsck", "--no-dangling")
	t.Logf("user %d, %s: %d of %d trees reproduced, %.10s..%.10s, %d changed files", os.Getuid(), kind, replayed, n, commits[0], commits[n], files)
}

func (r *replayer) checkOut(commit string) {
	r.Run("git", "fetch", "-q", "--depth=1", r.source, commit)
	r.Run("git", "reset", "-q", "--hard", commit)
}

func (r *replayer) treeOf(commit string) object.ID {
	tree, err := object.TreeOf(r.store, object.ID(commit))
	r.Must(err)
	return tree
}

func (r *replayer) work(changes []object.Change) {
	lines, err := commands(r.store, changes)
	r.Must(err)
	script := scripted.Steps(steps(lines)...)
	r.script.Store(&script)
	args := []string{"run", "-w", "--scope", scope.Everything, "Replay a commit"}
	for _, c := range changes {
		// Histories change CI workflows and add ignored files, which must be named.
		if clean, _ := scope.Clean(c.Path); clean == c.Path && utf8.ValidString(clean) {
			args = append(args, "--scope="+c.Path)
		}
	}
	r.Run("dst", args...)
}

// accept takes the result and returns the tree committed, by 'accept --commit' or else by Git from the work tree.
func (r *replayer) accept(commit bool) object.ID {
	if commit {
		r.Run("dst", "accept", "--commit")
	} else {
		r.Run("dst", "accept")
		r.Run("sh", "-c", "git add --all --force && git commit -q --allow-empty -m replayed")
	}
	return object.ID(r.Run("git", "rev-parse", "HEAD^{tree}"))
}
