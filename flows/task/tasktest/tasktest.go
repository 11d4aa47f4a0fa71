// Package tasktest gives a test a real Git project with tasks and results, and runs no worker.
package tasktest

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
	"git-dst/routing"
)

// Project is a repository with one commit, in a scratch home.
type Project struct {
	*testing.T
	Repo *repo.Repo
}

// Files maps paths to their contents. In a result, "" deletes a file, and "-> TARGET" is a link.
type Files map[string]string

// New makes a project, and commits what a shell script writes in it.
func New(t *testing.T, script string) *Project {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("DEEPSEEK_API_KEY", "dummy")
	for _, name := range []string{"XDG_STATE_HOME", "XDG_CONFIG_HOME", "GIT_DST_DISABLED", "DEEPSEEK_TEAM_DISABLED"} {
		t.Setenv(name, "")
	}
	p, dir := &Project{T: t}, t.TempDir()
	p.shell(dir, "git init -qb main; git config user.name A; git config user.email a@example.com\n"+script+"\ngit add -A; git commit -qn --allow-empty -m First")
	p.Repo = p.open(dir)
	p.Must(p.Repo.Create(t.Context()))
	return p
}

// In returns the project as it is seen from a directory, given from its top.
func (p *Project) In(dir string) *Project {
	return &Project{p.T, p.open(filepath.Join(p.Repo.Project.Root, dir))}
}

func (p *Project) open(dir string) *repo.Repo {
	p.Helper()
	r, err := repo.Open(p.Context(), dir)
	p.Must(err)
	p.Cleanup(r.Close)
	return r
}

// Must ends the test on an error.
func (p *Project) Must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// Sh runs a script at the top of the work tree, and returns what it prints.
func (p *Project) Sh(script string) string {
	p.Helper()
	return p.shell(p.Repo.Project.Root, script)
}

func (p *Project) shell(dir, script string) string {
	p.Helper()
	cmd := exec.CommandContext(p.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimRight(string(out), "\n")
}

// Read returns a file of the work tree, or "" if there is none.
func (p *Project) Read(file string) string {
	data, _ := os.ReadFile(filepath.Join(p.Repo.Project.Root, file))
	return string(data)
}

// Plan registers a task. Unless they say otherwise, its deliverables are for a worker, who may change any file.
func (p *Project) Plan(deliverables ...plan.Deliverable) *task.Task {
	p.Helper()
	t := &task.Task{Title: "A task"}
	for _, d := range deliverables {
		if d.Kind == "" {
			d.Kind = routing.Implementation
		}
		if d.Executor == "" {
			d.Executor = routing.Worker
		}
		if d.Scope == nil && d.Kind.Writes() {
			d.Scope = plan.List{"."}
		}
		d.Brief = "Do " + d.ID
		t.Deliverables = append(t.Deliverables, &task.Deliverable{Name: d.ID, Plan: d, Executor: d.Executor, State: task.Planned})
	}
	p.Must(p.Repo.Ledger.Update(func(tx *ledger.Tx) error { return store.Create(tx, t) }))
	return t
}

// Result is what a worker did.
type Result struct {
	Given   Files // uncommitted files in its baseline, beyond HEAD and what it needs
	Wrote   Files
	Ignored Files
	Checks  task.Outcome // of its first check; none ran if empty
}

// Finish records an attempt at one of t's deliverables, as a supervisor would, and brings t up to date.
func (p *Project) Finish(t *task.Task, name string, result Result) {
	p.Helper()
	head, err := p.Repo.Project.Head(p.Context())
	p.Must(err)
	p.Must(p.Repo.Clone.Import(p.Context(), p.Repo.Site().Source(), head.Tree))
	p.Change(t, func(tx *ledger.Tx, t *task.Task) {
		d := t.Get(name)
		d.State = task.Queued
		p.Must(t.Apply(d, task.Start))
		a := d.Last()
		a.Baseline = p.baseline(t, d, head.Tree, result.Given)
		a.Baseline.Source, a.Ended, a.Worked = head.Commit, a.Started, true
		a.Tree = p.edit(a.Baseline.Tree, p.edits(result.Wrote))
		a.Stat, err = p.Repo.Clone.Stat(p.Context(), a.Baseline.Tree, a.Tree)
		p.Must(err)
		a.IgnoredFiles, err = task.KeepIgnored(p.Repo.Clone.Objects, p.edits(result.Ignored))
		p.Must(err)
		a.Result, err = task.WriteResult(p.Repo.Clone.Objects, t, d, a, a.Tree)
		p.Must(err)
		if result.Checks != "" {
			a.Checks = &task.Checks{Tree: a.Tree, Runs: []task.CheckRun{{Command: d.Plan.Checks[0]}}}
			if result.Checks == task.ChecksFailed {
				a.Checks.Runs[0].Exit = 1
			}
		}
		tx.SetRef(task.ResultRefs+task.Path(t.ID, name, a.N), a.Result)
		p.Must(t.Apply(d, task.Finish))
	})
}

// Ready registers a task of one deliverable, with its result.
func (p *Project) Ready(result Result) *task.Task {
	p.Helper()
	t := p.Plan(plan.Deliverable{ID: plan.Main})
	p.Finish(t, plan.Main, result)
	return t
}

// Change edits t in the ledger, and brings t up to date.
func (p *Project) Change(t *task.Task, change func(*ledger.Tx, *task.Task)) {
	p.Helper()
	saved, err := store.Update(p.Repo.Ledger, t.ID, func(tx *ledger.Tx, t *task.Task) error {
		change(tx, t)
		return nil
	})
	p.Must(err)
	*t = *saved
}

// Current returns t as the ledger has it now.
func (p *Project) Current(t *task.Task) *task.Task {
	p.Helper()
	now, err := store.Current(p.Repo.Ledger, t.ID)
	p.Must(err)
	return now
}

func (p *Project) baseline(t *task.Task, d *task.Deliverable, head object.ID, given Files) task.Baseline {
	b, edits := task.Baseline{Needs: map[string]int{}}, object.Edits{}
	for _, need := range t.Inputs(d) {
		a := need.Result()
		changes, err := object.Diff(p.Repo.Clone.Objects, a.Baseline.Tree, a.Tree)
		p.Must(err)
		for _, change := range changes {
			edits[change.Path] = change.New
		}
		b.Needs[need.Name] = a.N
	}
	maps.Copy(edits, p.edits(given))
	b.Tree = p.edit(head, edits)
	var err error
	b.Commit, err = object.WriteCommit(p.Repo.Clone.Objects, object.Commit{Tree: b.Tree})
	p.Must(err)
	return b
}

func (p *Project) edit(tree object.ID, edits object.Edits) object.ID {
	edited, err := object.Edit(p.Repo.Clone.Objects, tree, edits)
	p.Must(err)
	return edited
}

func (p *Project) edits(files Files) object.Edits {
	edits := object.Edits{}
	for file, content := range files {
		var entry object.Entry
		if content != "" {
			target, isLink := strings.CutPrefix(content, "-> ")
			id, err := p.Repo.Clone.Objects.Write(object.BlobKind, []byte(target))
			p.Must(err)
			if entry = (object.Entry{Mode: object.Regular, ID: id}); isLink {
				entry.Mode = object.Symlink
			}
		}
		edits[file] = entry
	}
	return edits
}
