package review

import (
	"context"
	"errors"
	"slices"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance/receipt"
	"git-dst/flows/task"
	"git-dst/gitstate/clone"
	"git-dst/gitstate/land"
	"git-dst/gitstate/object"
)

// combine merges the results onto today's baseline.
func (a *accepter) combine(ctx context.Context) (today task.Baseline, combined object.ID, err error) {
	var deliverables []*task.Deliverable
	for _, in := range a.incoming {
		deliverables = append(deliverables, in.deliverable)
	}
	if today, err = baseline.Today(ctx, a.repo, a.head, a.settings, a.task, deliverables...); err != nil {
		return today, "", err
	}
	for _, in := range a.incoming {
		if err := a.narrow(ctx, in, slices.Contains(today.Pending, in.Ref())); err != nil {
			return today, "", err
		}
	}
	if err := a.vet(ctx); err != nil {
		return today, "", err
	}
	combined = today.Tree
	for _, in := range a.incoming {
		in.Result, err = a.repo.Site().Normalize(ctx, in.Base, in.result.Tree)
		if errors.Is(err, land.ErrUnencodable) {
			return today, "", fault.Unverified.Errorf("%v; nothing was changed", err).Next(correct(in.Ref()))
		} else if err != nil {
			return today, "", unready(err)
		}
		merged, conflicts, err := a.repo.Clone.Merge(ctx, in.Base, combined, in.Result)
		again := in.deliverable.State == task.Accepted
		if again && in.Amendment != nil && len(conflicts) > 0 {
			merged, conflicts, err = a.mergeTaken(ctx, in, combined)
		}
		if err != nil {
			return today, "", err
		}
		if again {
			// If it is in today's baseline or only awaits its commit, a conflict is with the results that were built on it.
			present := merged == combined || len(conflicts) > 0 && (slices.Contains(today.Pending, in.Ref()) || a.Commit && in.awaited)
			present = present && in.Amendment == nil
			in.missing, in.Again = !present, !present || !in.awaited
			if present {
				continue
			}
		}
		combined = merged
		if err := a.conflict([]*incoming{in}, "newer changes to", conflicts); err != nil {
			return today, "", err
		}
	}
	return today, combined, nil
}

const uncommittedWork = "your uncommitted"

// conflict refuses on conflicts, unless markers were asked for and can show them.
func (a *accepter) conflict(results []*incoming, with string, files []string) error {
	if len(files) == 0 {
		return nil
	}
	results = touching(results, files)
	ref := results[0].Ref()
	if !a.Conflicts || slices.ContainsFunc(files, clone.MovedAside) {
		markers, redo := a.retry(Options{Conflicts: true}, ref), next.Rework.On(ref).Saying("to have it redone on HEAD")
		actions := []next.Action{markers.Saying("to get conflict markers"), redo}
		switch {
		case slices.ContainsFunc(files, clone.MovedAside):
			files, actions = clone.OwnNames(files), []next.Action{redo}
		case results[0].Again:
			actions = []next.Action{markers.Introduced("it was accepted before. To put it in again with conflict markers,")}
		case with == uncommittedWork:
			actions = []next.Action{actions[0], next.Do("commit your edits"), next.Rework.On(ref).Then()}
		}
		return fault.Conflict.Errorf("%s conflicts with %s %s; nothing was changed", ref, with, fault.Some(files)).Next(actions...)
	}
	for _, in := range results {
		in.override(receipt.OverrideConflicts)
	}
	a.done.Conflicts = slices.Compact(slices.Sorted(slices.Values(append(a.done.Conflicts, files...))))
	return nil
}

// touching returns the results that change any of files, or all if none does by that name.
func touching(results []*incoming, files []string) []*incoming {
	some := slices.DeleteFunc(slices.Clone(results), func(in *incoming) bool {
		return !slices.ContainsFunc(files, func(file string) bool { return slices.Contains(in.Files, file) })
	})
	if len(some) == 0 {
		return results
	}
	return some
}
