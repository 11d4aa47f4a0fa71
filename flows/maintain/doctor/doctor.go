// Package doctor finds out whether this machine and project can run workers,
// and names the fix for each thing that cannot.
package doctor

import (
	"context"
	"os"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/gitstate/project"
	"git-dst/isolate/worker"
	"git-dst/isolate/workspace"
)

// Status is how a check came out.
type Status string

// The statuses. Only a failure makes a report not ready.
const (
	OK      Status = "ok"
	Note    Status = "note"
	Failure Status = "failed"
)

// Finding is one check's outcome.
type Finding struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Report is every finding. Ready means that a worker can run, and that attached agents can start one.
type Report struct {
	Ready    bool      `json:"ready"`
	Findings []Finding `json:"findings"`
}

func (r *Report) add(findings ...Finding) {
	r.Findings = append(r.Findings, findings...)
	r.Ready = !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Status == Failure })
}

// Sandboxed reports whether the machine can run a sandbox, whatever the project lacks.
func (r *Report) Sandboxed() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Name == "sandbox" && f.Status == OK })
}

// failure makes a finding of an error, whose second line is its fix.
func failure(name string, err error) Finding {
	detail, fix := fault.Split(err.Error())
	return Finding{name, Failure, detail, fix}
}

// Machine checks all that needs no credential. The runtimes are required; any
// other that is installed is only reported. d is nil outside a repository.
func Machine(ctx context.Context, rep *repo.Repo, runtimes []worker.Runtime) Report {
	var r Report
	r.add(checkGit(ctx))
	r.add(checkProfiles()...)
	scratch, storage := checkStorage()
	if r.add(storage); storage.Status == OK {
		defer func() { _ = workspace.RemoveAll(scratch) }()
		box := checkSandbox(ctx)
		if r.add(box); box.Status == OK {
			r.add(checkOverlay(ctx, scratch))
			r.add(checkRuntimes(ctx, runtimes)...)
		}
	}
	if rep != nil {
		r.add(checkHead(ctx, rep)...)
		r.add(checkCoordinators(rep)...)
		r.add(checkGitHooks(ctx, rep)...)
	}
	return r
}

func checkGit(ctx context.Context) Finding {
	version, err := project.GitVersion(ctx)
	if err != nil {
		return Finding{"git", Failure, err.Error(), "Install Git " + project.OldestGit + " or later"}
	}
	return Finding{Name: "git", Status: OK, Detail: version}
}

func checkStorage() (scratch string, f Finding) {
	err := os.MkdirAll(settings.StateDir(), 0o700)
	if err == nil {
		scratch, err = os.MkdirTemp(settings.StateDir(), "doctor-")
	}
	if err != nil {
		return "", Finding{"storage", Failure, err.Error(), "Make that writable, or set XDG_STATE_HOME to a directory that is"}
	}
	return scratch, Finding{Name: "storage", Status: OK, Detail: settings.StateDir()}
}
