package doctor

import (
	"context"

	"git-dst/flows/coordinator/gate"
	"git-dst/flows/coordinator/install"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance/githooks"
	"git-dst/flows/repo"
)

// checkHead finds a repository that has nothing to start from, and withhold rules that match nothing in it.
func checkHead(ctx context.Context, r *repo.Repo) (findings []Finding) {
	_, s, err := r.HeadAndSettings(ctx, nil)
	if err != nil {
		return []Finding{failure("project", err)}
	}
	for _, notice := range r.UnmatchedNotices(ctx, s.ProjectRules(), nil) {
		findings = append(findings, found("withhold", Note, notice.Text, notice.Actions...))
	}
	return findings
}

// checkCoordinators says whether each agent that the project is attached to will run our hooks.
func checkCoordinators(r *repo.Repo) (findings []Finding) {
	const name = "agent"
	for _, c := range gate.Coordinators(r) {
		switch s, err := install.StatusOf(c); {
		case err != nil:
			findings = append(findings, failure(name, err))
		case len(s.Actions) > 0:
			findings = append(findings, found(name, Failure, c.Title()+" is attached, but its hooks or tools are not in effect", s.Actions...))
		default:
			findings = append(findings, Finding{Name: name, Status: OK, Detail: c.Title() + " has the hooks and tools"})
		}
	}
	return findings
}

// checkGitHooks proves that Git's hooks reach this program. Workers run without them, so trouble is a note.
func checkGitHooks(ctx context.Context, r *repo.Repo) []Finding {
	const name = "git hooks"
	if s, err := githooks.Status(ctx, r.Project.Root); err == nil && !s.Any() {
		return []Finding{found(name, OK, "none, and they are optional", next.HooksInstall.On().With(next.Git).Saying("to add them"))}
	}
	if err := githooks.Probe(ctx, r.Project.Root); err != nil {
		f := failure(name, err)
		f.Status = Note
		return []Finding{f}
	}
	return []Finding{{Name: name, Status: OK, Detail: "Git ran a hook, and it reached git dst"}}
}
