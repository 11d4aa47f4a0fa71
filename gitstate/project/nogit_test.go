package project_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"git-dst/gitstate/project"
)

func runIn(t *testing.T, dir, script string) {
	t.Helper()
	cmd := exec.Command("sh", "-ec", `git() { command git -c user.name=A -c user.email=a@example.com "$@"; }; `+script)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

func scratchHome(t *testing.T) string {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	return home
}

func TestFindWithoutGitAgreesWithGit(t *testing.T) {
	home := scratchHome(t)
	runIn(t, home, `git init -q --object-format=sha256 main; cd main; git commit -q --allow-empty -m one
		git config dst.id abc; git worktree add -q ../linked; mkdir -p sub/.git build src
		printf '*.log\r\n!keep.log\n/build/\n' >.gitignore; echo gen >src/.gitignore; echo mine >>.git/info/exclude
		echo '*.swp' >../ignores; git config --global core.excludesFile '~/ignores'`)
	for _, dir := range []string{"main/sub", "linked"} {
		want, err := project.Find(t.Context(), filepath.Join(home, dir))
		if err != nil {
			t.Fatal(err)
		}
		want.Prefix = ""
		if got, err := project.FindWithoutGit(filepath.Join(home, dir, "not/there")); err != nil || *got != *want {
			t.Errorf("got %+v, %v\nwant %+v", got, err, want)
		}
	}
	p, _ := project.FindWithoutGit(filepath.Join(home, "main"))
	for _, path := range []string{"a.log", "keep.log", "build", "build/x/y", "src/build", "src/gen/a.go", "gen", "mine", "src/a.swp", "a.go"} {
		if want := exec.Command("git", "-C", p.Root, "check-ignore", path).Run() == nil; p.Ignores(path) != want {
			t.Errorf("Git ignores %s: %t", path, want)
		}
	}
	if _, err := project.FindWithoutGit(os.DevNull); err == nil {
		t.Error("found a project where there is none")
	}
}

func TestStatusAndCommittedSince(t *testing.T) {
	dir := scratchHome(t)
	runIn(t, dir, `git init -q; touch a gone; git add .; git commit -qm one; echo x >a; rm gone; mkdir d; touch 'd/new file'`)
	p, err := project.Find(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	head, files, err := p.Status(t.Context())
	if want := []string{"a", "gone", "d/new file"}; err != nil || head == "" || !slices.Equal(files, want) {
		t.Errorf("got %s, %q, %v", head, files, err)
	}
	runIn(t, dir, `GIT_COMMITTER_DATE=2020-01-01T00:00:00Z git commit -qm pulled gone; git add .; git commit -qm two`)
	files, err = p.CommittedSince(t.Context(), head, time.Now().Add(-time.Hour))
	if want := []string{"a", "d/new file"}; err != nil || !slices.Equal(files, want) {
		t.Errorf("got %q, %v", files, err)
	}
}
