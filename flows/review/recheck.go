package review

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/delegate/environment"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance/receipt"
	"git-dst/flows/task"
	"git-dst/flows/task/standing"
	"git-dst/gitstate/object"
	"git-dst/isolate/worker/tool"
)

// check runs the checks on each new tree that is about to exist: the merged one,
// and with Commit the one committed, which lacks all uncommitted work. It reports whether it ran any.
func (a *accepter) check(ctx context.Context, today task.Baseline, combined object.ID) (bool, error) {
	last := combined
	for _, in := range a.incoming {
		last = cmp.Or(in.toCommit, last)
	}
	ranAny := false
	for i, tree := range slices.Compact([]object.ID{combined, last}) {
		ran, err := a.checkTree(ctx, environment.Request{Tree: tree, Known: today.Known}, i > 0)
		if ranAny = ranAny || ran; err != nil {
			return ranAny, err
		}
	}
	return ranAny, nil
}

// checkTree runs the checks on req's tree, unless that is the tree they ran on.
func (a *accepter) checkTree(ctx context.Context, req environment.Request, alone bool) (bool, error) {
	what := "the merged tree"
	if alone {
		what = "the commit, which lacks the uncommitted work that the result was built on"
	}
	var unsure []*incoming
	for _, in := range a.incoming {
		var err error
		writes := baseline.Writes{Deliverable: in.deliverable, Attempt: in.result, From: in.Base, To: in.Result}
		if req.Known, err = baseline.Knowing(a.repo, a.settings, req.Known, writes); err != nil {
			return false, err
		}
		checked := in.result.Checks != nil && in.result.Checks.Tree == in.result.Tree
		if checked && (req.Tree == in.Result || len(in.Files) == 0) || in.deliverable.State == task.Accepted && !in.Again && !alone {
			in.Checks = in.result.Checks
			continue
		}
		unsure = append(unsure, in)
		for _, command := range in.deliverable.Plan.Checks {
			if !slices.Contains(req.Commands, command) {
				req.Commands = append(req.Commands, command)
			}
		}
	}
	if len(req.Commands) == 0 || len(a.done.Conflicts) > 0 { // markers pass no check
		return false, nil
	}
	a.notify("The checks run again, on " + what + ".")
	checks, output, err := environment.Check(ctx, a.repo, a.settings, req)
	if err != nil {
		return true, err
	}
	if checks.Outcome() == task.ChecksFailed && !a.Failed {
		const shownBytes = 4 << 10
		why := standing.ExplainChecks(checks)
		if len(why.Actions) > 0 {
			why.Actions[0] = why.Actions[0].Also()
		}
		return true, fault.Unverified.Errorf("the checks fail on %s: %s; nothing was changed.\n%s", what, why.Text, strings.TrimSpace(tool.Clip(string(output), shownBytes))).
			Next(append(a.afterFailedChecks(checks, unsure, alone), why.Actions...)...)
	}
	for _, in := range unsure {
		in.Checks = &task.Checks{Tree: req.Tree, Withheld: checks.Withheld, Runs: slices.DeleteFunc(slices.Clone(checks.Runs), func(r task.CheckRun) bool {
			return !slices.Contains(in.deliverable.Plan.Checks, r.Command)
		})}
		if checks.Outcome() == task.ChecksFailed {
			in.override(receipt.OverrideChecks)
		}
	}
	return true, nil
}

// afterFailedChecks is what can be done when the checks of some results fail on the merged tree, or on their commit alone.
func (a *accepter) afterFailedChecks(checks *task.Checks, checked []*incoming, alone bool) []next.Action {
	anyway := a.retry(Options{Failed: true}, a.refs()...)
	if alone {
		return []next.Action{next.Do("commit that work first"), a.withoutCommit(), anyway}
	}
	failing := slices.IndexFunc(checked, func(in *incoming) bool {
		return slices.Contains(in.deliverable.Plan.Checks, checks.FirstFailure().Command)
	})
	return []next.Action{correct(checked[max(failing, 0)].Ref()).Saying("to have it redone on HEAD"), anyway}
}
