package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"git-dst/flows/coordinator/gate"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/review"
	"git-dst/flows/task"
	"git-dst/flows/task/standing"
	"git-dst/routing"
)

// Batch is verdicts on some deliverables of a task.
type Batch struct {
	Task            string    `json:"task"`
	Verdicts        []Verdict `json:"verdicts"`
	AllowFailed     bool      `json:"allow_failed"`
	AllowOutOfScope bool      `json:"allow_out_of_scope"`
	AllowIgnored    bool      `json:"allow_ignored"`
}

// Verdict is one of a batch.
type Verdict struct {
	ID      string        `json:"id"`
	Verdict task.Event    `json:"verdict"`
	Reason  string        `json:"reason"`
	Cause   routing.Cause `json:"cause"`
}

// Review gives the verdicts, and waits for the work that they ask for or unblock.
// The accepted results land first and together; if they cannot, nothing has changed.
func (a Agent) Review(ctx context.Context, b Batch) (*task.Task, error) {
	t, err := a.take(b.Task)
	if err != nil {
		return nil, err
	}
	if err := b.check(t); err != nil {
		return nil, err
	}
	accepted := task.Selection{Task: t}
	for _, v := range b.Verdicts {
		if v.Verdict == task.Accept {
			accepted.Names = append(accepted.Names, v.ID)
		}
	}
	if len(accepted.Names) > 0 {
		done, err := a.reviewer().Accept(ctx, accepted, review.Options{By: a.Session, Failed: b.AllowFailed, OutOfScope: b.AllowOutOfScope, Ignored: b.AllowIgnored})
		if err != nil {
			return nil, err
		}
		for _, warning := range done.Warnings() {
			a.Notify(warning)
		}
		t = done.Task
	}
	for _, v := range b.Verdicts {
		if t, err = a.judge(ctx, t, v); err != nil {
			return nil, fmt.Errorf("the acceptances and the verdicts before %s stand, but not its own: %w", v.ID, err)
		}
	}
	return a.resume(ctx, t)
}

// reviewer starts nothing, since a later verdict of the batch may cancel what an earlier one unblocks.
func (a Agent) reviewer() review.Reviewer { return review.Reviewer{Repo: a.Repo, CallerStarts: true} }

// check finds what is wrong with b before any of it takes effect.
func (b Batch) check(t *task.Task) error {
	verdicts := []task.Event{task.Accept, task.Rework, task.Reject, task.Cancel, task.Done}
	if len(b.Verdicts) == 0 {
		return fault.BadInput.Errorf("there are no verdicts").Next(next.Do("give at least one"), next.Wait.On(string(t.ID)))
	}
	for i := range b.Verdicts {
		v := &b.Verdicts[i]
		v.ID, v.Verdict, v.Cause = strings.TrimPrefix(v.ID, string(t.ID)+"/"), routing.Keyword(v.Verdict), routing.Keyword(v.Cause)
		switch d := t.Get(v.ID); {
		case d == nil:
			return fault.NotFound.Errorf("%s has no deliverable %q; nothing was changed", t.ID, v.ID).Next(next.Wait.On(string(t.ID)).Saying("to list them"))
		case !slices.Contains(verdicts, v.Verdict):
			return fault.BadInput.Errorf("%q is no verdict; %s", v.Verdict, fault.Choices(verdicts))
		case v.Cause != "" && !slices.Contains(routing.Causes(), v.Cause):
			return fault.BadInput.Errorf("%q is no cause; %s", v.Cause, fault.Choices(routing.Causes()))
		case slices.ContainsFunc(b.Verdicts[:i], func(earlier Verdict) bool { return earlier.ID == v.ID }):
			return fault.BadInput.Errorf("%s has two verdicts; nothing was changed", v.ID)
		case v.Verdict == task.Done && d.ByWorker() && d.Open():
			return fault.Conflict.Errorf("%s is a worker's, and is %s; nothing was changed", v.ID, d.State).Next(next.Do("give accept, rework, reject or cancel"))
		case v.Verdict == task.Rework && d.State == task.Running && v.Reason != "": // a message for its next step
		case !d.Can(v.Verdict):
			return standing.Check(t, d, v.Verdict)
		}
	}
	return nil
}

func (a Agent) judge(ctx context.Context, t *task.Task, v Verdict) (*task.Task, error) {
	sel, verdict := task.Selection{Task: t, Names: []string{v.ID}}, task.Verdict{By: a.Session, Reason: v.Reason, Cause: v.Cause}
	switch v.Verdict {
	case task.Rework:
		return a.reviewer().Rework(ctx, sel, verdict, task.Grants{})
	case task.Reject:
		return a.reviewer().Reject(sel, verdict)
	case task.Cancel:
		return a.reviewer().Cancel(ctx, sel, verdict)
	case task.Done:
		return a.reviewer().Done(sel, verdict, gate.Own)
	}
	return t, nil
}
