package repo

import (
	"git-dst/flows/task"
	"git-dst/flows/task/store"
)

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
