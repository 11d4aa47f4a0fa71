package git

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// newRepository returns the work tree of a new repository, whose user's settings are those given.
func newRepository(t *testing.T, settings string) string {
	t.Helper()
	dir, file := t.TempDir(), filepath.Join(t.TempDir(), "gitconfig")
	t.Setenv("GIT_CONFIG_GLOBAL", file)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	if err := os.WriteFile(file, []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := User(dir).Run(t.Context(), "init"); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestAHooksVariablesDoNotRedirectGit(t *testing.T) {
	dir, other := newRepository(t, ""), newRepository(t, "")
	t.Setenv("GIT_DIR", filepath.Join(other, ".git"))
	t.Setenv("GIT_INDEX_FILE", filepath.Join(other, "index"))
	if got, err := User(dir).Line(t.Context(), "rev-parse", "--git-dir", "--git-path", "index"); got != ".git\n.git/index" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestTheUsersSettingsApplyOnlyToTheUsersRepository(t *testing.T) {
	dir := newRepository(t, "[test]\nname = own\n")
	if got, err := User(dir).Line(t.Context(), "config", "test.name"); got != "own" {
		t.Errorf("the user's: %q, %v", got, err)
	}
	if got, err := Private(filepath.Join(dir, ".git")).Line(t.Context(), "config", "test.name"); !Exited(err, 1) {
		t.Errorf("ours: %q, %v", got, err)
	}
}

func TestCopiesOfARepoShareNoSettings(t *testing.T) {
	base := User(newRepository(t, "")).Config("a.a=1", "a.b=2", "a.c=3")
	for want, repo := range map[string]Repo{"one": base.Config("test.name=one"), "two": base.Config("test.name=two"), "": base} {
		if got, _ := repo.Line(t.Context(), "config", "test.name"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestObjectsCanBeBorrowedFromAnOddPath(t *testing.T) {
	lender := filepath.Join(t.TempDir(), `a:"b\`)
	if err := os.Rename(newRepository(t, ""), lender); err != nil {
		t.Fatal(err)
	}
	id, err := User(lender).Feed(t.Context(), strings.NewReader("lent"), "hash-object", "-w", "--stdin")
	got, readErr := User(newRepository(t, "")).Borrowing(lender+"/.git/objects").Line(t.Context(), "cat-file", "blob", strings.TrimSpace(string(id)))
	if got != "lent" {
		t.Errorf("got %q: %v", got, errors.Join(err, readErr))
	}
}

func TestErrorsSayWhatGitDid(t *testing.T) {
	repo := User(newRepository(t, "")).With("LC_ALL=C")
	if _, err := repo.Run(t.Context(), "cat-file", "blob", "absent"); !Exited(err, 128) || err.Error() != "git cat-file: fatal: Not a valid object name absent" {
		t.Errorf("with a message: %v", err)
	}
	if _, err := repo.Run(t.Context(), "config", "no.such"); Exited(err, 128) || err.Error() != "git config exited with status 1" {
		t.Errorf("without one: %v", err)
	}
	ctx, cancel := context.WithCancelCause(t.Context())
	cause := errors.New("it was interrupted")
	cancel(cause)
	if _, err := repo.Run(ctx, "status"); !errors.Is(err, cause) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestOddNamesSurviveARoundTrip(t *testing.T) {
	dir, names := newRepository(t, ""), []string{" space", "-dash", "line\nbreak", "名"}
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	_, err := User(dir).Feed(t.Context(), Join(names), "update-index", "--add", "-z", "--stdin")
	if out, _ := User(dir).Run(t.Context(), "ls-files", "-z"); !slices.Equal(Split(out), names) {
		t.Errorf("got %q: %v", out, err)
	}
}

func TestTheTraceOutlinesACommand(t *testing.T) {
	id := strings.Repeat("a1", 20)
	for command, want := range map[string]string{
		"rev-parse --verify -q HEAD^{tree} refs/notes/dst " + id: "rev-parse --verify -q HEAD^{tree} refs/notes/dst " + id,
		"push https://me:pw@example.invalid/r +refs/a:refs/b":    "push ...",
		"fetch --upload-pack=pw refs/pw@example.invalid:r":       "fetch --upload-pack=... ...",
		"commit -m pw -mpw --trailer key=pw --pw:pw":             "commit -m ... --trailer ...",
		"diff HEAD -- --pw HEAD " + id:                           "diff HEAD -- ...",
	} {
		if got := outline(strings.Fields(command)); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestTheTraceHasNeitherSettingsNorInputNorMessages(t *testing.T) {
	repo, logged := User(newRepository(t, "")), new(strings.Builder)
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(logged, &slog.HandlerOptions{Level: slog.LevelDebug})))
	_, err := repo.Config("http.extraHeader=pw").With("TOKEN=pw").Feed(t.Context(), strings.NewReader("pw"), "cat-file", "-t", "pw")
	if want := regexp.MustCompile(`msg=git args="cat-file -t \.\.\." dir=\S+ exit=128 took=\S+\n$`); !want.MatchString(logged.String()) || !strings.Contains(err.Error(), "pw") {
		t.Errorf("logged %q for %v", logged, err)
	}
}

func TestWithoutATraceNothingIsAllocatedForIt(t *testing.T) {
	cmd, args := &exec.Cmd{Err: exec.ErrNotFound}, []string{"push", "--porcelain", "origin"} // it fails before it starts anything
	plain := testing.AllocsPerRun(100, func() { _ = cmd.Run() })
	if ours := testing.AllocsPerRun(100, func() { _ = traced(t.Context(), cmd, args) }); ours != plain {
		t.Errorf("%v allocations against %v", ours, plain)
	}
}
