package repositories

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"git-dst/integration/harness"
	"git-dst/isolate/sandbox/sandboxtest"
	"git-dst/isolate/scripted"
)

var seed = flag.Uint64("seed", 1, "of the random edits")

// randomEdits returns shell commands over so few names that they keep meeting each
// other's files, links and directories. Many fail, in the same way wherever they run.
func randomEdits(r *rand.Rand, n int) string {
	path := func() string {
		names := make([]string, 1+r.IntN(3))
		for i := range names {
			names[i] = []string{"a", "b", "c", "d.o"}[r.IntN(4)]
		}
		return strings.Join(names, "/")
	}
	edits := []string{
		`mkdir -p $(dirname $p); echo $n >$p`, `mkdir -p $(dirname $p); echo $n >$p`, `echo $n >>$p`, `true >$p`, `touch -c $p`,
		`rm -rf $p`, `rm -rf $p; echo $n >$p`, `rm -rf $p; mkdir -p $p; echo $n >$p/a`, `mv $p tmp; mkdir -p $p; mv tmp $p/b`,
		`test -e $q || mv $p $q`, `cp -RP $p tmp; rm -rf $p; mv tmp $p`, `test -f $p && chmod +x $p`, `test -f $p && chmod -x $p`,
		`rm -rf $p; ln -s $(basename $q) $p`, `test -d $p && echo $(basename $q) >$p/.gitignore`, `rm -f $p/.gitignore`,
	}
	var script strings.Builder
	for range n {
		fmt.Fprintf(&script, "p=%s q=%s n=%d; %s; rm -rf tmp; ", path(), path(), r.IntN(1000), edits[r.IntN(len(edits))])
	}
	return "{ " + script.String() + "} 2>/dev/null"
}

// The same edits are made by a worker and, in a twin repository, by hand. The result
// must be what 'git add' takes, and the tracked files that moved to ignored names.
func TestRandomEditsAreCapturedAsGitWould(t *testing.T) {
	t.Parallel()
	const rounds, editsPerRound = 8, 25
	for i, kind := range []string{"overlay", "copy"} {
		t.Run(kind, func(t *testing.T) {
			sandboxtest.NeedWorkspace(t, kind)
			t.Parallel()
			r := rand.New(rand.NewPCG(*seed, uint64(i)))
			u := harness.NewUser(t, scripted.FromBrief)
			twin := u.In(t.TempDir())
			for _, each := range []harness.User{u, twin} {
				each.Write(".gitignore", "*.o\n")
				each.CommitAll()
			}
			u.Run("dst", "config", "set", "--project", "workspace", kind)
			for range rounds {
				edits := randomEdits(r, editsPerRound)
				twin.Run("sh", "-c", edits+"; git add --all")
				u.Run("dst", "run", "-w", "Edit\n$ test -z \"$(git status --porcelain --ignored)\" && "+edits)
				addMoved(twin, u.Run("dst", "diff", "--name-only", "--no-renames", "--diff-filter=A"))
				twin.Run("git", "commit", "-q", "--allow-empty", "-m", "edits")
				accept := []string{"accept", "--commit"}
				for line := range strings.Lines(u.Run("dst", "diff", "--name-only", "--no-renames")) {
					accept = append(accept, "--allow", strings.TrimSpace(line)) // a link may be a loop, which is guarded
				}
				u.Run("dst", accept...)
				if got, want := u.Run("git", "ls-files", "--stage"), twin.Run("git", "ls-files", "--stage"); got != want {
					t.Fatalf("after %s\ngot\n%s\nwant\n%s", edits, got, want)
				}
				if status := u.Run("git", "status", "--porcelain", "--ignored"); status != "" {
					t.Fatalf("after %s\nthe work tree is not the commit:\n%s", edits, status)
				}
			}
		})
	}
}

// addMoved stages those of a result's added files that twin ignores, and removes its other ignored
// files. Each must be explained by a deleted file that had its name or its content.
func addMoved(twin harness.User, added string) {
	ignored := strings.Fields(twin.Run("git", "ls-files", "--others", "--ignored", "--exclude-standard"))
	for file := range strings.FieldsSeq(added) {
		if slices.Contains(ignored, file) {
			twin.Sh(`git add --force "$0"; git diff --cached --raw --no-abbrev --no-renames --diff-filter=D | grep -e "$(git rev-parse ":$0")" -e "[/	]${0##*/}$"`, file)
		}
	}
	twin.Run("git", "clean", "-qfdx")
}
