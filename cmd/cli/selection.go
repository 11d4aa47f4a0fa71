package cli

import (
	"context"
	"fmt"

	"git-dst/flows/repo"
	"git-dst/flows/task"
)

// selection finds what ids name, for reading.
func (a *app) selection(ctx context.Context, ids []string) (*repo.Repo, task.Selection, error) {
	r, err := a.open(ctx)
	if err != nil {
		return nil, task.Selection{}, err
	}
	sel, err := r.Resolve(ids...)
	return r, sel, err
}

// target finds what ids name, for a change that cannot be undone.
func (a *app) target(ctx context.Context, ids []string) (task.Selection, error) {
	r, err := a.open(ctx)
	if err != nil {
		return task.Selection{}, err
	}
	return r.ResolveToChange(ids...)
}

// toRead is selection for reading a result. Where others are open too, it says which task it took.
func (a *app) toRead(ctx context.Context, ids []string) (*repo.Repo, task.Selection, error) {
	if len(ids) > 0 {
		return a.selection(ctx, ids)
	}
	r, err := a.open(ctx)
	if err != nil {
		return nil, task.Selection{}, err
	}
	sel, others, err := r.CurrentTask()
	if err == nil && others {
		a.notify(fmt.Sprintf("This is %s; 'git dst status' lists the other open tasks", sel.Task.ID))
	}
	return r, sel, err
}

// toJudge is target for a verdict.
func (a *app) toJudge(ctx context.Context, ids []string) (*repo.Repo, task.Selection, error) {
	r, err := a.open(ctx)
	if err != nil {
		return nil, task.Selection{}, err
	}
	sel, err := r.ResolveToJudge(ids...)
	return r, sel, err
}

// byTask sorts ids into a group for each task, or fails if any is unknown. No ids make one group.
func (a *app) byTask(ctx context.Context, ids []string) (groups [][]string, err error) {
	if len(ids) < 2 {
		return [][]string{ids}, nil
	}
	places := map[task.ID]int{}
	for _, id := range ids {
		sel, err := a.target(ctx, []string{id})
		if err != nil {
			return nil, err
		}
		if _, seen := places[sel.Task.ID]; !seen {
			places[sel.Task.ID], groups = len(groups), append(groups, nil)
		}
		groups[places[sel.Task.ID]] = append(groups[places[sel.Task.ID]], id)
	}
	return groups, nil
}

// names reports whether a word is the name of a task or a deliverable.
func (a *app) names(ctx context.Context, word string) bool {
	_, _, err := a.selection(ctx, []string{word})
	return err == nil
}

// selected is a runner for a command whose operands are a selection.
func (a *app) selected(run func(context.Context, *repo.Repo, task.Selection) error) runner {
	return func(ctx context.Context, ids []string) error {
		r, sel, err := a.selection(ctx, ids)
		if err != nil {
			return err
		}
		return run(ctx, r, sel)
	}
}
