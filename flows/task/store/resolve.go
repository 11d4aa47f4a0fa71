package store

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
)

// Resolve finds TASK, TASK/NAME or TASK/NAME/N. TASK may be abbreviated, or left out
// if NAME says enough. Several names must be of one task. With none it finds the work tree's latest task.
func Resolve(s *ledger.Snapshot, worktree string, names ...string) (task.Selection, error) {
	if len(names) == 0 {
		latest, err := s.Get(latestDir + "/" + WorktreeFile(worktree))
		if errors.Is(err, fs.ErrNotExist) {
			return task.Selection{}, fault.NotFound.Errorf("this work tree has no task yet").Next(next.Run.On().Asking(next.Brief).Saying("to start one"))
		} else if err != nil {
			return task.Selection{}, err
		}
		t, err := Load(s, task.ID(bytes.TrimSpace(latest)))
		return task.Selection{Task: t}, err
	}
	var all task.Selection
	whole := false
	for _, name := range names {
		one, err := resolve(s, worktree, strings.TrimSpace(name))
		if err != nil {
			return all, err
		}
		if all.Task != nil && all.Task.ID != one.Task.ID {
			return all, fault.BadInput.Errorf("%s and %s are different tasks", all.Task.ID, one.Task.ID).Next(next.Do("give one task at a time"))
		}
		all, whole = task.Selection{Task: one.Task, Names: append(all.Names, one.Names...), Attempt: one.Attempt}, whole || len(one.Names) == 0
	}
	if whole {
		all.Names = nil
	}
	return all, nil
}

// LooksLikeID reports whether text has the form of a name that Resolve takes.
func LooksLikeID(text string) bool {
	const shortestPrefix = 4
	id, _, _ := strings.Cut(strings.ToLower(text), "/")
	return len(id) >= shortestPrefix && strings.Trim(id, "0123456789abcdef") == "" && !strings.ContainsAny(text, " \n")
}

// owners lists those of the work tree's open tasks and its latest that have a deliverable called name.
func owners(s *ledger.Snapshot, worktree, name string) (ids []task.ID) {
	for _, t := range OpenIn(s, worktree) {
		if t.Get(name) != nil {
			ids = append(ids, t.ID)
		}
	}
	if latest, err := Resolve(s, worktree); err == nil && !latest.Task.Closed.IsZero() && latest.Task.Get(name) != nil {
		ids = append(ids, latest.Task.ID)
	}
	return ids
}

func resolve(s *ledger.Snapshot, worktree, name string) (task.Selection, error) {
	parts := strings.SplitN(name, "/", 3)
	ids, err := matching(s, strings.ToLower(parts[0]))
	if len(ids) == 0 && len(parts) < 3 && !strings.ContainsAny(name, " \n") {
		ids, parts = owners(s, worktree, parts[0]), slices.Insert(parts, 0, parts[0])
	}
	switch {
	case err != nil:
		return task.Selection{}, err
	case len(ids) == 0:
		return task.Selection{}, noSuchTask(parts[0])
	case len(ids) > 1:
		return task.Selection{}, fault.BadInput.Errorf("%s could be in %s", name, fault.Some(ids)).Next(next.Do("give the task's whole ID"))
	}
	t, err := Load(s, ids[0])
	if err != nil || len(parts) == 1 {
		return task.Selection{Task: t}, err
	}
	d := t.Get(parts[1])
	if d == nil {
		return task.Selection{}, fault.NotFound.Errorf("%s has no deliverable %q", t.ID, parts[1]).Next(next.Status.On(string(t.ID)).Saying("to list them"))
	}
	selection := task.Selection{Task: t, Names: []string{d.Name}}
	if len(parts) == 3 {
		if selection.Attempt, _ = strconv.Atoi(parts[2]); selection.Attempt < 1 || selection.Attempt > len(d.Attempts) {
			return task.Selection{}, fault.NotFound.Errorf("%s has no attempt %q", t.Ref(d), parts[2]).Next(next.Show.On(t.Ref(d)).Saying("to list them"))
		}
	}
	return selection, nil
}

// ResolveToChange is Resolve for commands that cannot be taken back: it does
// not guess while the work tree has another open task, and takes no attempt.
func ResolveToChange(s *ledger.Snapshot, worktree string, names ...string) (task.Selection, error) {
	selection, err := Resolve(s, worktree, names...)
	switch {
	case err != nil:
		return selection, err
	case selection.Attempt != 0:
		return selection, fault.BadInput.Errorf("this command takes no attempt number; it acts on the latest").
			Next(next.Do("give " + selection.Task.Ref(selection.Task.Get(selection.Names[0]))))
	case len(names) > 0:
		return selection, nil
	}
	var open []task.ID
	for _, t := range slices.Backward(OpenIn(s, worktree)) {
		open = append(open, t.ID)
	}
	switch {
	case len(open) > 1:
		return selection, fault.BadInput.Errorf("more than one task could be meant; nothing was changed").
			Next(next.Do("name one of "+fault.Some(open)), next.Status.On().Saying("to see them"))
	case len(open) == 1 && open[0] != selection.Task.ID:
		return selection, fault.BadInput.Errorf("%s is the latest task, and %s the only open one; nothing was changed", selection.Task.ID, open[0]).
			Next(next.Do("name the one that you mean"))
	}
	return selection, nil
}

// CurrentTask finds the work tree's latest task, or if that was only a question, its
// newest open one. It also reports whether any other is open.
func CurrentTask(s *ledger.Snapshot, worktree string) (sel task.Selection, others bool, err error) {
	if sel, err = Resolve(s, worktree); err != nil {
		return sel, false, err
	}
	open := OpenIn(s, worktree)
	if sel.Task.ClosedByItself() && len(open) > 0 {
		sel.Task = open[len(open)-1]
	}
	return sel, slices.ContainsFunc(open, func(t *task.Task) bool { return t.ID != sel.Task.ID }), nil
}
