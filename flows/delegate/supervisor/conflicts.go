package supervisor

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/delegate/environment"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/task"
	"git-dst/gitstate/clone"
	"git-dst/gitstate/object"
)

// mergeLast puts last's result on req's tree, and records the conflicts that the worker must resolve.
func (a *attempt) mergeLast(ctx context.Context, last *task.Attempt, req *environment.Request) error {
	merged, conflicts, err := a.repo.Clone.Merge(ctx, last.Baseline.Tree, req.Tree, last.Tree)
	if err != nil {
		return fmt.Errorf("carry the last result over: %w", err)
	}
	if req.Known, err = baseline.Knowing(a.repo, a.settings, req.Known, baseline.WritesOf(a.deliverable, last)); err != nil {
		return err
	}
	// Where the project now has a secret of its own, that stands, and stays unseen.
	secrets := slices.DeleteFunc(slices.Clone(conflicts), func(file string) bool { return a.settings.Withheld(file) == "" })
	if req.Tree, err = object.Pick(a.repo.Clone.Objects, merged, req.Tree, secrets); err != nil {
		return err
	}
	start := object.NewFinder(a.repo.Clone.Objects, req.Tree)
	a.record.Conflicts = map[string]object.ID{}
	for _, file := range conflicts {
		e, err := start.Find(file)
		if err != nil {
			return err
		}
		if !slices.Contains(secrets, file) {
			a.record.Conflicts[file] = e.ID
		}
	}
	for file := range last.Conflicts {
		if content, _ := start.Content(file); hasMarkers(content) {
			a.record.Conflicts[file] = ""
		}
	}
	return nil
}

func hasMarkers(content []byte) bool { return bytes.Contains(content, []byte(clone.ConflictMarker)) }

// judgeConflicts fails a captured attempt that left markers, or passed over a conflict that has none.
func (a *attempt) judgeConflicts() {
	result := object.NewFinder(a.repo.Clone.Objects, a.record.Tree)
	left := maps.Clone(a.record.Conflicts)
	maps.DeleteFunc(left, func(file string, atStart object.ID) bool {
		e, _ := result.Find(file) // the tree has just been written
		content, _ := result.Content(file)
		return !hasMarkers(content) && (e.ID != atStart || atStart == "")
	})
	if a.record.Conflicts = left; len(left) > 0 && a.record.Worked {
		a.record.Worked = false
		a.fail(task.Work, "", fault.Conflict.Errorf("the worker left the conflicts with your changes to %s unresolved", fault.Some(slices.Sorted(maps.Keys(left)))).
			Next(next.Diff.On(a.ref()).Saying("to see them"), next.Rework.On(a.ref()).Asking(next.Feedback).Then()))
	}
}
