package land

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"git-dst/gitstate/clone"
	"git-dst/gitstate/object"
	"git-dst/gitstate/project"
)

const nine = "1\n2\n3\n4\n5\n6\n7\n8\n9\n"

// nineWith returns nine with some lines replaced.
func nineWith(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(nine) }

// workTree is a real repository, with a clone that has its HEAD. That has the files "a" and "d/b", each of nine lines.
type workTree struct {
	Site
	t    *testing.T
	head object.ID
}

func newWorkTree(t *testing.T) workTree {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	w := workTree{Site: Site{Project: &project.Project{Root: t.TempDir()}, Dir: filepath.Join(t.TempDir(), "site")}, t: t}
	w.head = object.ID(w.sh(`git init -q; git config user.name Test; git config user.email test@example.com
		mkdir d; seq 9 >a; seq 9 >d/b; git add -A; git commit -qm first; git rev-parse HEAD^{tree}`))
	var err error
	w.Project, err = project.Find(t.Context(), w.Project.Root)
	must(t, err)
	w.Clone = clone.Open(filepath.Join(t.TempDir(), "clone.git"), w.Project.Format)
	t.Cleanup(func() { _ = w.Clone.Close() })
	must(t, w.Clone.Create())
	must(t, w.Clone.Import(t.Context(), w.Source(), w.head))
	must(t, os.Mkdir(w.Dir, 0o700))
	return w
}

func (w workTree) sh(script string) string {
	w.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = w.Project.Root
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimRight(string(out), "\n")
}

func (w workTree) wantOutput(script, want string) {
	w.t.Helper()
	if got := w.sh(script); got != strings.TrimRight(want, "\n") {
		w.t.Errorf("%s: got %q, want %q", script, got, want)
	}
}

// files maps paths to content. In a result, no content deletes the file.
type files = map[string]string

// result returns HEAD's tree as a worker changed it.
func (w workTree) result(changed files) object.ID {
	w.t.Helper()
	edits := object.Edits{}
	for name, content := range changed {
		if edits[name] = (object.Entry{}); content != "" {
			id, err := w.Clone.Objects.Write(object.BlobKind, []byte(content))
			must(w.t, err)
			edits[name] = object.Entry{Mode: object.Regular, ID: id}
		}
	}
	tree, err := object.Edit(w.Clone.Objects, w.head, edits)
	must(w.t, err)
	return tree
}

func (w workTree) plan(result object.ID) *Plan {
	w.t.Helper()
	p, err := w.Plan(w.t.Context(), w.head, result)
	must(w.t, err)
	return p
}

// write lands a result, short of finishing its journal.
func (w workTree) write(result object.ID, j *Journal) {
	w.t.Helper()
	must(w.t, w.Begin(w.t.Context(), w.plan(result), j))
	_, err := w.Write(j)
	must(w.t, err)
}

// commit lands a result and commits it, and returns Git's refusal, if any.
func (w workTree) commit(result object.ID) error {
	w.t.Helper()
	j := &Journal{Head: w.head}
	w.write(result, j)
	must(w.t, w.Written(j))
	refusal := w.Commit(w.t.Context(), w.head, result, "second")
	_, err := w.ConcludeCommit(w.t.Context())
	must(w.t, errors.Join(err, w.Finish(w.t.Context(), j)))
	return refusal
}

func (w workTree) preCommitHook(script string) {
	must(w.t, os.MkdirAll(filepath.Join(w.Project.GitDir, "hooks"), 0o755))
	must(w.t, os.WriteFile(filepath.Join(w.Project.GitDir, "hooks", "pre-commit"), []byte("#!/bin/sh\n"+script+"\n"), 0o755))
}

// wantFiles compares the whole work tree.
func (w workTree) wantFiles(want files) {
	w.t.Helper()
	got, root := files{}, os.DirFS(w.Project.Root)
	must(w.t, fs.WalkDir(root, ".", func(name string, d fs.DirEntry, err error) error {
		if name == ".git" {
			return fs.SkipDir
		} else if err != nil || d.IsDir() {
			return err
		}
		data, err := fs.ReadFile(root, name)
		got[name] = string(data)
		return err
	}))
	if diff := cmp.Diff(want, got); diff != "" {
		w.t.Errorf("the work tree (-want +got):\n%s", diff)
	}
}

func TestAResultIsMergedWithTheUsersEdits(t *testing.T) {
	w, j := newWorkTree(t), new(Journal)
	w.sh("sed -i.old s/1/mine/ a; rm a.old; chmod 600 a")
	w.write(w.result(files{"a": nineWith("9", "theirs"), "d/b": "", "new/c": "c\n"}), j)
	must(t, w.Finish(t.Context(), j))
	w.wantFiles(files{"a": nineWith("1", "mine", "9", "theirs"), "new/c": "c\n"})
	w.wantOutput("git diff --cached --name-only; ls; find a -perm 600", "a\nnew\na")
	if w.Interrupted() {
		t.Error("the journal is still there")
	}
}

func TestAPlanNamesWhatIsInTheWayAndWritesNothing(t *testing.T) {
	for name, test := range map[string]struct {
		user                 string
		result               files
		conflicts, obstacles []string
	}{
		"the same line":            {"echo mine >a", files{"a": "theirs\n"}, []string{"a"}, nil},
		"an ignored file":          {"echo new >.git/info/exclude; echo mine >new", files{"new": "theirs\n"}, []string{"new"}, nil},
		"a file for a directory":   {"echo mine >new", files{"new/c": "c\n"}, nil, []string{"new"}},
		"a link for a directory":   {"ln -s d new", files{"new/c": "c\n"}, nil, []string{"new"}},
		"a directory for a file":   {"echo mine >d/mine", files{"d": "d\n"}, nil, []string{"d/mine"}},
		"a directory that empties": {"true", files{"d": "d\n"}, nil, nil},
	} {
		t.Run(name, func(t *testing.T) {
			const state = "git status --porcelain --ignored; git diff"
			w := newWorkTree(t)
			before := w.sh("mkdir -p .git/info; " + test.user + "; " + state)
			if p := w.plan(w.result(test.result)); !slices.Equal(p.Conflicts, test.conflicts) || !slices.Equal(p.Obstacles, test.obstacles) {
				t.Errorf("conflicts %q, obstacles %q", p.Conflicts, p.Obstacles)
			}
			w.wantOutput(state, before)
		})
	}
}

func TestASaveAfterPlanningStopsTheLanding(t *testing.T) {
	w := newWorkTree(t)
	p := w.plan(w.result(files{"a": "theirs\n", "d/b": "theirs\n"}))
	w.sh("echo mine >a")
	if err := w.Begin(t.Context(), p, new(Journal)); !errors.Is(err, ErrChanged) || w.Interrupted() {
		t.Errorf("got %v", err)
	}
	w.wantFiles(files{"a": "mine\n", "d/b": nine})
}

func TestTheNextProcessCompletesAJournalAndSparesLaterSaves(t *testing.T) {
	w := newWorkTree(t)
	must(t, w.Begin(t.Context(), w.plan(w.result(files{"a": "theirs\n", "d/b": "theirs\n"})), &Journal{Payload: []byte("verdict")}))
	w.sh("echo mine >a")
	j, err := w.Journal()
	must(t, err)
	outcome, err := w.Write(j)
	if err != nil || string(j.Payload) != "verdict" || !slices.Equal(outcome.Spared, []string{"a"}) {
		t.Errorf("payload %q, %+v, %v", j.Payload, outcome, err)
	}
	w.wantFiles(files{"a": "mine\n", "d/b": "theirs\n"})
}

func TestADamagedJournalIsDroppedUnwritten(t *testing.T) {
	for _, damaged := range []string{"journal", "staging/a"} {
		w := newWorkTree(t)
		must(t, w.Begin(t.Context(), w.plan(w.result(files{"a": "theirs\n"})), new(Journal)))
		must(t, os.Truncate(filepath.Join(w.Dir, damaged), 3))
		if j, err := w.Journal(); j != nil || !errors.Is(err, ErrDamaged) || w.Interrupted() {
			t.Errorf("%s: %+v, %v", damaged, j, err)
		}
		w.wantFiles(files{"a": nine, "d/b": nine})
	}
}

func TestTheProjectsLineEndingsApply(t *testing.T) {
	w := newWorkTree(t)
	w.sh("git config core.autocrlf true")
	result, err := w.Normalize(t.Context(), w.head, w.result(files{"new": "one\r\n"}))
	must(t, err)
	must(t, w.commit(result))
	w.wantFiles(files{"a": nine, "d/b": nine, "new": "one\r\n"})
	w.wantOutput("git cat-file -s HEAD:new", "4")
}

func TestACommitLeavesStagedAndUnstagedEditsAsTheyWere(t *testing.T) {
	w := newWorkTree(t)
	w.sh("sed -i.old s/1/staged/ a; git add a; sed -i.old s/5/unstaged/ a; rm a.old; echo draft >.git/SQUASH_MSG")
	must(t, w.commit(w.result(files{"a": nineWith("9", "theirs")})))
	w.wantOutput("git show HEAD:a", nineWith("9", "theirs"))
	w.wantOutput("git show :a", nineWith("1", "staged", "9", "theirs"))
	w.wantOutput("cat a .git/SQUASH_MSG", nineWith("1", "staged", "5", "unstaged", "9", "theirs")+"draft")
}

func TestACommitHasWhatAHookFixesAndNothingOfTheUsers(t *testing.T) {
	const format = "sed -i.old s/theirs/THEIRS/ a; rm a.old"
	for name, hook := range map[string]string{
		"it adds everything": format + "; git add --all",
		"it fixes and fails": "grep -q THEIRS a && exit; " + format + "; exit 1",
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkTree(t)
			w.sh("sed -i.old s/1/mine/ a; rm a.old; echo mine >notes")
			w.preCommitHook(hook)
			must(t, w.commit(w.result(files{"a": nineWith("9", "theirs")})))
			w.wantOutput("git log --format=%s; git ls-tree -r --name-only HEAD; git show HEAD:a", "second\nfirst\na\nd/b\n"+nineWith("9", "THEIRS"))
			w.wantFiles(files{"a": nineWith("1", "mine", "9", "THEIRS"), "d/b": nine, "notes": "mine\n"})
		})
	}
}

func TestEditsComeBackWhenAHookRefuses(t *testing.T) {
	w := newWorkTree(t)
	w.sh("sed -i.old s/1/mine/ a; rm a.old")
	w.preCommitHook("echo clash >a; echo No >&2; exit 1")
	if refusal := w.commit(w.result(files{"a": nineWith("9", "theirs")})); refusal == nil || refusal.Error() != "git commit: No" {
		t.Errorf("got %v", refusal)
	}
	w.wantOutput("git log --format=%s", "first")
	w.wantFiles(files{"a": nineWith("1", "mine", "9", "theirs"), "a.saved": "clash\n", "d/b": nine})
}

func TestNothingIsCommittedOnAHeadThatHasMoved(t *testing.T) {
	w := newWorkTree(t)
	w.sh("echo mine >a; git commit -qam mine")
	if err := w.Commit(t.Context(), w.head, w.result(files{"d/b": "theirs\n"}), "second"); err == nil || !strings.Contains(err.Error(), "HEAD moved") {
		t.Errorf("got %v", err)
	}
	w.wantOutput("git log --format=%s", "mine\nfirst")
}

func TestOneLandingAtATime(t *testing.T) {
	s := Site{Dir: t.TempDir()}
	unlock, err := s.Lock(true)
	must(t, err)
	if second, err := s.Lock(false); second != nil || err != nil {
		t.Fatalf("it was locked twice: %v", err)
	}
	// The input of a 'git commit' that outlived its parent holds off the next landing too.
	input, err := s.openMessage("")
	must(t, err)
	unlock()
	if second, err := s.Lock(false); second != nil || err != nil {
		t.Fatalf("it was locked during a commit: %v", err)
	}
	must(t, input.Close())
	if unlock, err = s.Lock(false); unlock == nil {
		t.Fatalf("it stays locked: %v", err)
	}
	unlock()
}
