package repo_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"git-dst/flows/fault"
	"git-dst/flows/repo"
	"git-dst/flows/task/tasktest"
)

func open(p *tasktest.Project, dir string) *repo.Repo {
	p.Helper()
	r, err := repo.Open(p.Context(), dir)
	p.Must(err)
	p.Cleanup(r.Close)
	return r
}

func TestStateFollowsAMoveButNotACopy(t *testing.T) {
	p := tasktest.New(t, "")
	copied, moved := filepath.Join(t.TempDir(), "copied"), filepath.Join(t.TempDir(), "moved")
	p.Sh("cp -r . " + copied)
	if r := open(p, copied); r.Exists() || r.Dir == p.Repo.Dir {
		t.Error("a copy shares the original's state")
	}
	if _, found := repo.OpenWithoutGit(copied); found {
		t.Error("a hook in a copy finds the original's state")
	}

	p.Must(os.Rename(p.Repo.Project.Root, moved))
	if gone := repo.Gone(); len(gone) > 0 {
		t.Error("a repository that was moved is taken for gone")
	}
	if r := open(p, moved); !r.Exists() || r.Dir != p.Repo.Dir {
		t.Error("a repository that was moved lost its state")
	}
}

func TestOnlyTheStateOfARepositoryThatIsGoneCanBeAdopted(t *testing.T) {
	p := tasktest.New(t, "")
	planned, again := p.Ready(tasktest.Result{}), filepath.Join(t.TempDir(), "again")
	p.Sh("git clone -q . " + again)
	r := open(p, again)
	if err := r.Adopt(t.Context(), p.Repo.ID()); err == nil || fault.KindOf(err) != fault.NotFound {
		t.Fatalf("adopting from a repository that exists: %v", err)
	}

	p.Must(os.RemoveAll(p.Repo.Project.Root))
	gone := repo.Gone()
	defer repo.CloseAll(gone)
	if replaced := r.Replaced(t.Context(), gone); len(replaced) != 1 || replaced[0].ID() != p.Repo.ID() {
		t.Fatalf("the new clone replaces %d of %d that are gone", len(replaced), len(gone))
	}
	p.Must(r.Adopt(t.Context(), p.Repo.ID()))
	if _, err := open(p, again).Resolve(string(planned.ID)); err != nil || len(repo.Gone()) > 0 {
		t.Errorf("after adopting: %v, and %d are gone", err, len(repo.Gone()))
	}
}

func TestTypedPathsAreReadFromWhereTheUserIs(t *testing.T) {
	p := tasktest.New(t, "mkdir src docs; touch src/a docs/b").In("src")
	got, err := p.Repo.Relative([]string{"a", "../docs/b", filepath.Join(p.Repo.Project.Root, "docs/b")})
	if want := []string{"src/a", "docs/b", "docs/b"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
	for _, typed := range []string{" ", "../../outside"} {
		if got, err := p.Repo.Relative([]string{typed}); err == nil {
			t.Errorf("%q is taken for %q", typed, got)
		}
	}
	for typed, want := range map[string]string{"a": "./src/a", "docs/b": "./docs/b", "new": "./src/new"} {
		if got := p.Repo.FromTop(typed); got != want {
			t.Errorf("from the top, %q is %q, want %q", typed, got, want)
		}
	}
}

func TestAHooksScriptFindsTheSameStateDirectory(t *testing.T) {
	p := tasktest.New(t, "")
	for _, state := range []string{"", t.TempDir()} {
		t.Setenv("XDG_STATE_HOME", state)
		if got, want := p.Sh(`echo "`+repo.IdleCommitFileInShell+`"`), repo.IdleCommitFile(); got != want {
			t.Errorf("the shell has %s, want %s", got, want)
		}
	}
}
