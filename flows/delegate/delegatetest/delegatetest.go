// Package delegatetest gives a test a project in which workers really run, in the test's own process:
// Git and bubblewrap are real, and the provider obeys the brief, as scripted.FromBrief describes.
//
// The test's TestMain must first call supervisor.SandboxMain.
package delegatetest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"git-dst/flows/delegate/intake"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/flows/task/store"
	"git-dst/gitstate/object"
	"git-dst/isolate/scripted"
	"git-dst/isolate/workspace"
	"git-dst/routing"
)

// Project is a repository whose user lets workers write.
type Project struct {
	Provider *scripted.Server

	t   *testing.T
	dir string
}

// New moves the test to a scratch home, and to a repository with one commit: of what the shell script setup writes.
func New(t *testing.T, setup string) *Project {
	t.Helper()
	root := t.TempDir()
	t.Cleanup(func() { _ = workspace.RemoveAll(root) }) // a sandbox leaves directories that TempDir cannot remove
	p := &Project{t: t, dir: filepath.Join(root, "project")}
	var err error
	p.Provider, err = scripted.Start(scripted.FromBrief)
	p.Must(err)
	t.Cleanup(p.Provider.Close)

	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "GIT_") || strings.HasPrefix(name, "XDG_") || strings.HasPrefix(name, "DEEPSEEK_") {
			t.Setenv(name, "") // so that it is restored
			p.Must(os.Unsetenv(name))
		}
	}
	t.Setenv("HOME", filepath.Join(root, "home"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("DEEPSEEK_API_KEY", "sk-dummy-5d0c9e17ab42")
	p.Configure("")
	p.Must(os.Mkdir(p.dir, 0o755))
	t.Chdir(p.dir)
	p.Commit("git init -q; " + setup)
	return p
}

// Must ends the test if there is an error.
func (p *Project) Must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// Configure replaces the user's settings, except those that New depends on.
func (p *Project) Configure(toml string) {
	p.t.Helper()
	text := fmt.Sprintf("access = 'full-access'\n%s\n[providers.deepseek]\nbase_url = %q\nanthropic_url = %[2]q\n", toml, p.Provider.URL)
	p.Must(os.MkdirAll(filepath.Dir(settings.GlobalFile()), 0o700))
	p.Must(os.WriteFile(settings.GlobalFile(), []byte(text), 0o600))
}

// Shell runs a script in the work tree.
func (p *Project) Shell(script string) {
	p.t.Helper()
	if out, err := exec.Command("sh", "-ec", script).CombinedOutput(); err != nil {
		p.t.Fatalf("%s: %v: %s", script, err, out)
	}
}

// Commit runs a script in the work tree, and commits everything.
func (p *Project) Commit(script string) {
	p.t.Helper()
	p.Shell(script + "\ngit add -A; git -c user.name=Test -c user.email=test@example.com commit -q --allow-empty -m commit")
}

// Open opens the repository as a new command would, with nothing remembered of HEAD or the settings.
func (p *Project) Open() *repo.Repo {
	p.t.Helper()
	r, err := repo.Open(p.t.Context(), p.dir)
	p.Must(err)
	p.t.Cleanup(func() { r.Close() })
	return r
}

// Submission returns the request to launch a plan, which is given as TOML.
func (p *Project) Submission(toml string) intake.Submission {
	p.t.Helper()
	planned, err := plan.Read(strings.NewReader(toml), routing.Worker)
	p.Must(err)
	return intake.Submission{Plan: planned, Launch: true}
}

// Launch asks for a plan's workers to start. Nothing runs them yet.
func (p *Project) Launch(toml string) *task.Task {
	p.t.Helper()
	t, err := intake.Register(p.t.Context(), p.Open(), p.Submission(toml))
	p.Must(err)
	return t
}

// Task returns a task as the ledger has it now.
func (p *Project) Task(id task.ID) *task.Task {
	p.t.Helper()
	t, err := store.Current(p.Open().Ledger, id)
	p.Must(err)
	return t
}

// Read returns a file of a tree in the clone, or "" if it has none.
func (p *Project) Read(tree object.ID, file string) string {
	p.t.Helper()
	content, err := object.NewFinder(p.Open().Clone.Objects, tree).Content(file)
	p.Must(err)
	return string(content)
}

// Deliverable returns TOML for one deliverable of a plan, which may write under a directory with its name.
func Deliverable(name, brief string, moreFields ...string) string {
	return fmt.Sprintf("[[deliverables]]\nid = %q\nscope = ['%[1]s/']\nbrief = %q\n%s\n", name, "Work\n"+brief, strings.Join(moreFields, "\n"))
}
