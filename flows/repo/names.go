package repo

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/scope"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
)

// Relative turns paths as the user typed them, where they typed them, into scope entries.
func (r *Repo) Relative(typed []string) ([]string, error) {
	entries := make([]string, len(typed))
	for i, name := range typed {
		entry := r.Project.Prefix + strings.TrimSpace(name)
		if filepath.IsAbs(name) {
			entry = scope.Under(r.Project.Root, name)
		}
		var err error
		if entries[i], err = scope.Clean(entry); err != nil || strings.TrimSpace(name) == "" {
			return nil, fault.BadInput.Errorf("the path %q %w", name, cmp.Or(err, errors.New("is blank")))
		}
	}
	return entries, nil
}

// Absent returns those scope entries that name a path at which the work tree has nothing.
func (r *Repo) Absent(entries []string) []string {
	return slices.DeleteFunc(slices.Clone(entries), func(entry string) bool { return scope.IsGlob(entry) || r.Site().Has(path.Clean(entry)) })
}

// Resolve finds what the user named; see store.Resolve.
func (r *Repo) Resolve(names ...string) (task.Selection, error) {
	s, err := r.Ledger.Read()
	if err != nil {
		return task.Selection{}, err
	}
	return store.Resolve(s, r.Project.Worktree(), names...)
}

// ResolveToChange finds what the user named; see store.ResolveToChange.
func (r *Repo) ResolveToChange(names ...string) (task.Selection, error) {
	s, err := r.Ledger.Read()
	if err != nil {
		return task.Selection{}, err
	}
	return store.ResolveToChange(s, r.Project.Worktree(), names...)
}

// ResolveToJudge is ResolveToChange for a verdict. With no names it takes the current task, if no other is open.
func (r *Repo) ResolveToJudge(names ...string) (task.Selection, error) {
	if len(names) == 0 {
		if sel, others, err := r.CurrentTask(); err == nil && !others {
			return sel, nil
		}
	}
	return r.ResolveToChange(names...)
}

// CurrentTask finds the task whose result awaits the user; see store.CurrentTask.
func (r *Repo) CurrentTask() (sel task.Selection, others bool, err error) {
	s, err := r.Ledger.Read()
	if err != nil {
		return sel, false, err
	}
	return store.CurrentTask(s, r.Project.Worktree())
}
