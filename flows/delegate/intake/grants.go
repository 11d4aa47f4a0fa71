package intake

import (
	"context"
	"fmt"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
)

// checkIncludes refuses what cannot be included: a path that is not there, and
// from a plan, a file that is ignored or withheld.
func checkIncludes(ctx context.Context, r *repo.Repo, s *settings.Settings, sub Submission) error {
	for _, entry := range r.Absent(sub.Grants.Include) {
		if deleted, err := r.Project.Uncommitted(ctx, []string{entry}); err != nil || len(deleted) == 0 {
			return fault.BadInput.Errorf("--include %s: there is no such file, or a link is on the way to it.\nName the file by its real path", entry)
		}
	}
	var problems plan.Problems
	for _, work := range sub.Plan.Deliverables {
		files := slices.DeleteFunc(slices.Clone(work.Include), func(entry string) bool { return !r.Site().IsFile(entry) })
		if len(files) == 0 {
			continue
		}
		ignored, err := r.Project.Ignored(ctx, files)
		if err != nil {
			return err
		}
		for _, file := range files {
			if slices.Contains(ignored, file) || s.Withheld(file) != "" {
				problems = append(problems, fmt.Sprintf("%s.include: %q is ignored or withheld; only the user's --include can add it", work.ID, file))
			}
		}
	}
	return problems.Err()
}

// CheckAccess fails if work changes files and the settings let no worker do so.
func CheckAccess(d *task.Deliverable, s *settings.Settings) error {
	if !d.Plan.Kind.Writes() || s.MayWrite() {
		return nil
	}
	return fault.Setup.Errorf("%s changes files, and workers are read-only (access comes from: %s).\nOnly the user can allow it: add -w, or run 'git dst config set --project access full-access'",
		d.Name, s.Origin("access"))
}
