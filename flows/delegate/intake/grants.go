package intake

import (
	"context"
	"fmt"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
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
			return fault.BadInput.Errorf("--include %s: there is no such file, or a link is on the way to it", entry).Next(next.Do("name the file by its real path"))
		}
	}
	var problems plan.Problems
	for _, planned := range sub.Plan.Deliverables {
		files := slices.DeleteFunc(slices.Clone(planned.Include), func(entry string) bool { return !r.Site().IsFile(entry) })
		if len(files) == 0 {
			continue
		}
		ignored, err := r.Project.Ignored(ctx, files)
		if err != nil {
			return err
		}
		for _, file := range files {
			if slices.Contains(ignored, file) || s.Withheld(file) != "" {
				problems = append(problems, fmt.Sprintf("%s.include: %q is ignored or withheld; only the user's --include can add it", planned.ID, file))
			}
		}
	}
	return problems.Err()
}

// checkMayStart fails if delegation is off, or Git is in the middle of an operation such as a rebase.
func checkMayStart(r *repo.Repo, s *settings.Settings) error {
	if err := s.CheckEnabled(); err != nil {
		return err
	}
	return r.CheckIdle()
}

// CheckAccess fails if a deliverable changes files and the settings let no worker do so.
func CheckAccess(d *task.Deliverable, s *settings.Settings) error {
	if !d.Plan.Kind.Writes() || s.MayWrite() {
		return nil
	}
	return fault.Setup.Errorf("%s changes files, and workers are read-only (access comes from: %s)", d.Name, s.Origin("access")).
		Next(next.Do("only the user can allow it: add -w"), next.ConfigSet.On().With(next.Project).Given("access", string(settings.FullAccess)))
}
