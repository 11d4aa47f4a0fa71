package review

import (
	"context"
	"slices"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance/commit"
	"git-dst/flows/provenance/receipt"
	"git-dst/flows/task"
	"git-dst/flows/task/standing"
)

// takeAgain takes a result that was accepted before: to commit it, or with putBack to land what the work tree has lost of it.
func (a *accepter) takeAgain(ctx context.Context, d *task.Deliverable, putBack bool) (*incoming, error) {
	ref, result, verdict := a.task.Ref(d), d.Result(), acceptance(d)
	s, err := a.repo.Ledger.Read()
	if err != nil {
		return nil, err
	}
	list, err := baseline.ReadPending(s, a.repo.Project.Worktree())
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(list, func(p baseline.Pending) bool { return p.Ref == ref })
	pending := at >= 0
	if result == nil || verdict == nil || !putBack && (!pending || !a.Commit) {
		return nil, standing.Check(a.task, d, task.Accept)
	}
	if err := a.repo.CheckStored(a.task, d, result); err != nil {
		return nil, err
	}
	in, err := a.newIncoming(ctx, d)
	if err != nil {
		return nil, err
	}
	// What was overridden in the result itself is still true of it. Conflicts and checks on a merged tree are judged anew.
	for _, override := range verdict.Overrides {
		if override != receipt.OverrideConflicts && (override != receipt.OverrideChecks || in.result.Checks.Outcome() == task.ChecksFailed) {
			in.override(override)
		}
	}
	if pending {
		in.pendingBase = list[at].Base
		in.awaited, err = commit.Awaits(s, ref)
	}
	return in, err
}

// acceptance returns the verdict that accepted d's result, or nil if d is open or was done by hand.
func acceptance(d *task.Deliverable) *task.Verdict {
	if n := len(d.Verdicts); n > 0 && d.Verdicts[n-1].Event == task.Accept {
		return &d.Verdicts[n-1]
	}
	return nil
}

// dropPresent leaves out the results that were accepted before, and have nothing to add to the work tree or to HEAD.
func (a *accepter) dropPresent() error {
	first := a.incoming[0]
	a.incoming = slices.DeleteFunc(a.incoming, func(in *incoming) bool {
		return in.deliverable.State == task.Accepted && !in.missing && in.toCommit == "" && (!a.Commit || !in.awaited)
	})
	if len(a.incoming) == 0 {
		return fault.Conflict.Errorf("%s is accepted, and your work tree has it; nothing was changed", first.Ref()).
			Next(next.Status.On().Saying("to see what is open"))
	}
	return nil
}
