// Package doctor finds out whether this machine and project can run workers,
// and names the fix for each thing that cannot.
package doctor

import (
	"context"
	"os"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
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
	Name    string        `json:"name"`
	Status  Status        `json:"status"`
	Detail  string        `json:"detail"`
	Fix     string        `json:"fix,omitempty"` // the actions as a sentence, with commands
	Actions []next.Action `json:"actions,omitempty"`
}

// found is a finding, with the actions that would mend it.
func found(name string, status Status, detail string, actions ...next.Action) Finding {
	return Finding{name, status, detail, next.Terms(next.AsCommand).Sentence(actions), actions}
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

// failure makes a finding of an error. If that has no actions of its own, it gets the fallback ones.
func failure(name string, err error, fallback ...next.Action) Finding {
	report := fault.ReportOf(err)
	if len(report.Actions) == 0 {
		report.Actions = fallback
	}
	return found(name, Failure, report.Problem, report.Actions...)
}

// Machine checks all that needs no credential. The runtimes are required; any
// other that is installed is only reported. r is nil outside a repository.
func Machine(ctx context.Context, r *repo.Repo, runtimes []worker.Runtime) Report {
	var report Report
	report.add(checkGit(ctx))
	report.add(checkProfiles()...)
	scratch, storage := checkStorage()
	if report.add(storage); storage.Status == OK {
		defer func() { _ = workspace.RemoveAll(scratch) }()
		box := checkSandbox(ctx)
		if report.add(box); box.Status == OK {
			report.add(checkOverlay(ctx, scratch))
			report.add(checkRuntimes(ctx, runtimes)...)
		}
	}
	if r != nil {
		report.add(checkHead(ctx, r)...)
		report.add(checkCoordinators(r)...)
		report.add(checkGitHooks(ctx, r)...)
	}
	return report
}

func checkGit(ctx context.Context) Finding {
	version, err := project.GitVersion(ctx)
	if err != nil {
		return found("git", Failure, err.Error(), next.Do("install Git "+project.OldestGit+" or later"))
	}
	return Finding{Name: "git", Status: OK, Detail: version}
}

func checkStorage() (scratch string, f Finding) {
	err := os.MkdirAll(repo.StateDir(), 0o700)
	if err == nil {
		scratch, err = os.MkdirTemp(repo.StateDir(), repo.DoctorScratch)
	}
	if err != nil {
		return "", found("storage", Failure, err.Error(), next.Do("make that writable"), next.Do("set XDG_STATE_HOME to a directory that is"))
	}
	return scratch, Finding{Name: "storage", Status: OK, Detail: repo.StateDir()}
}
