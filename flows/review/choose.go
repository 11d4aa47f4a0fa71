package review

import (
	"context"
	"slices"
	"time"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance/receipt"
	"git-dst/flows/task"
	"git-dst/flows/task/standing"
)

// choose picks the results to accept. Of a whole task it takes those that are
// ready; of one that was named, it says why it cannot be taken.
func (a *accepter) choose(ctx context.Context, sel task.Selection) error {
	if err := sel.CheckSeen(a.task); err != nil {
		return err
	}
	sel, err := sel.OneAlternative(a.task)
	if err != nil {
		return err
	}
	selected, taken := sel.Deliverables(a.task), map[string]bool{}
	// A task's accepted results come back only if they are named, or if nothing else of it can be meant.
	putBack := sel.Exact() || !slices.ContainsFunc(selected, func(d *task.Deliverable) bool { return d.Can(task.Accept) })
	var refusal error
	for _, d := range a.task.Ordered(selected...) {
		if !slices.Contains(selected, d) {
			continue
		}
		var in *incoming
		if d.State == task.Accepted {
			in, err = a.takeAgain(ctx, d, putBack)
		} else {
			in, err = a.take(ctx, d, taken, sel.Exact())
		}
		switch {
		case err == nil:
			a.incoming, taken[d.Name] = append(a.incoming, in), true
		case sel.Exact():
			return err
		case d.Open():
			if len(a.done.Skipped) == 0 {
				refusal = err
			}
			a.done.Skipped = append(a.done.Skipped, a.task.Ref(d))
		case refusal == nil:
			refusal = err
		}
	}
	if len(a.incoming) == 0 {
		return refusal
	}
	return nil
}

func (a *accepter) take(ctx context.Context, d *task.Deliverable, taken map[string]bool, named bool) (*incoming, error) {
	ref := a.task.Ref(d)
	if err := standing.CheckNotProposal(a.task, d); err != nil {
		return nil, err
	}
	if err := standing.Check(a.task, d, task.Accept); err != nil {
		return nil, err
	}
	in, err := a.newIncoming(ctx, d)
	if err != nil {
		return nil, err
	}
	for _, doubt := range []struct {
		holds, byName  bool // byName: it is not overridden for a whole task
		override, text string
	}{
		{a.task.Stale(d), true, receipt.OverrideStale, "is stale: " + standing.Of(a.task, d).Reason},
		{d.State != task.Ready, true, receipt.OverrideUnfinished, "is " + string(d.State) + ", so its result may be incomplete"},
		{in.result.Checks.Outcome() == task.ChecksFailed, false, receipt.OverrideChecks, "failed its checks"},
		{a.task.Disputed(d), false, receipt.OverrideReview, "has a reviewer's objections"},
	} {
		if doubt.holds && (!a.Failed || doubt.byName && !named) {
			return nil, fault.Unverified.Errorf("%s %s; nothing was changed", ref, doubt.text).
				Next(next.Show.On(ref).Saying("to see why"), correct(ref).Then(), a.retry(Options{Failed: true}, ref))
		} else if doubt.holds {
			in.override(doubt.override)
		}
	}
	for _, need := range a.task.Needs(d) {
		if need.Open() && need.HoldsWork() && !taken[need.Name] {
			return nil, fault.Conflict.Errorf("%s builds on %s, which is not accepted; nothing was changed", ref, need.Name).
				Next(a.retry(Options{}, a.task.Ref(need), ref))
		}
	}
	return in, nil
}

func (a *accepter) newIncoming(ctx context.Context, d *task.Deliverable) (*incoming, error) {
	result := new(*d.Result())
	amendment, err := a.amendment(ctx, d)
	if err != nil {
		return nil, err
	} else if amendment != nil {
		amendment.applyTo(result, nil)
	}
	files, err := baseline.Written(a.repo, result)
	return &incoming{deliverable: d, result: result, Landed: Landed{
		Task: a.task.ID, Name: d.Name, Attempt: result.N, Base: result.Baseline.Tree, Head: a.head.Tree, Files: files, FileCount: result.Stat.Files, Amendment: amendment,
		Verdict: task.Verdict{Event: task.Accept, By: a.By, Attempt: result.N, At: time.Now().UTC()},
	}}, err
}
