package review

import (
	"context"
	"slices"
	"strings"

	"git-dst/flows/baseline"
	"git-dst/flows/fault"
	"git-dst/flows/rig"
	"git-dst/flows/task"
	"git-dst/gitstate/object"
	"git-dst/isolate/worker/tool"
)

// check runs the checks on combined, unless that is the tree they ran on. It reports whether it ran any.
func (a *accepter) check(ctx context.Context, today task.Baseline, combined object.ID) (bool, error) {
	req := rig.Request{Tree: combined, Known: today.Known}
	var unsure []*item
	for _, it := range a.items {
		var err error
		if req.Known, err = baseline.Knowing(a.desk, req.Known, it.Base, it.Result); err != nil {
			return false, err
		}
		checked := it.result.Checks != nil && it.result.Checks.Tree == it.result.Tree
		if checked && (combined == it.Result || len(it.Files) == 0) || it.work.State == task.Accepted {
			it.Checks = it.result.Checks
			continue
		}
		unsure = append(unsure, it)
		for _, command := range it.work.Plan.Checks {
			if !slices.Contains(req.Commands, command) {
				req.Commands = append(req.Commands, command)
			}
		}
	}
	if len(req.Commands) == 0 || len(a.done.Conflicts) > 0 { // markers pass no check
		return false, nil
	}
	if a.Notify != nil {
		a.Notify("The merged tree is not the one that was checked, so the checks run again.")
	}
	checks, output, err := rig.Check(ctx, a.desk, a.settings, req)
	if err != nil {
		return true, err
	}
	if checks.Outcome() == task.ChecksFailed && !a.Failed {
		const shownBytes = 4 << 10
		return true, fault.Unverified.Errorf("the checks fail on the merged tree: %s; nothing was changed.\n%s\nRun 'git dst rework ID \"FEEDBACK\"' to have a result redone on HEAD, or accept with --allow-failed",
			checks.Explain(), strings.TrimSpace(tool.Clip(string(output), shownBytes)))
	}
	for _, it := range unsure {
		it.Checks = &task.Checks{Tree: combined, Withheld: checks.Withheld, Runs: slices.DeleteFunc(slices.Clone(checks.Runs), func(r task.CheckRun) bool {
			return !slices.Contains(it.work.Plan.Checks, r.Command)
		})}
		if checks.Outcome() == task.ChecksFailed {
			it.override("failed-checks")
		}
	}
	return true, nil
}
