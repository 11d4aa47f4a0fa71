package supervisor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/task"
	"git-dst/gitstate/view"
	"git-dst/isolate/provider"
	"git-dst/isolate/relay"
	"git-dst/isolate/sandbox"
	"git-dst/isolate/worker"
)

// runWorker prepares the attempt, lets the worker work, and captures what it wrote.
func (s *supervisor) runWorker(ctx context.Context, a *attempt) {
	log, err := transcript.Create(a.dir)
	if err != nil {
		a.fail(task.Preparation, task.Environment, fault.Setup.Wrap(err))
		return
	}
	defer log.Close()
	c, err := s.prepare(ctx, a, log)
	if err != nil {
		a.fail(task.Preparation, task.Environment, fault.Setup.Wrap(cmp.Or(context.Cause(ctx), err)))
		return
	}
	if a.env != nil && a.env.Kit.Cached {
		s.checker.Warm(a.settings, a.head.Tree, a.deliverable.Plan.Checks)
	}
	outcome, err := s.work(ctx, a, c, log)
	if err != nil {
		a.fail(task.Work, "", fault.Worker.Wrap(err))
	} else if outcome.Missing != "" {
		a.fail(task.Work, task.Environment, fault.Worker.Errorf("the worker needs a dependency that is not installed: %s", strings.Join(strings.Fields(outcome.Missing), " ")).
			Next(next.Do("install it"), next.Rework.On(a.ref()).Then()))
		a.record.Failure.Missing = outcome.Missing
	}
	a.record.Worked = a.record.Failure == nil
	if err := errors.Join(a.logs.Add(a.repo, transcript.Report, []byte(outcome.Report)), a.logs.Add(a.repo, transcript.Conversation, outcome.Conversation)); err != nil {
		a.fail(task.Capture, "", err)
	}
	if c.Advisory() { // it had no files, so its result is its baseline
		a.capture(context.WithoutCancel(ctx), nil, view.Shape{Full: a.record.Baseline.Tree}, nil)
		return
	}
	a.capture(context.WithoutCancel(ctx), a.env.Workspace, a.env.View.Shape, a.env.Foreign)
}

// work runs the worker, and stops its sandbox.
func (s *supervisor) work(ctx context.Context, a *attempt, c *crew, log *transcript.Writer) (worker.Outcome, error) {
	shift := s.newShift(a, log)
	outcome, err := shift.perform(ctx, c)
	a.record.Spend = shift.spend
	a.recordMasked(context.WithoutCancel(ctx), shift.masker.Masked())
	if errors.Is(err, relay.ErrCap) {
		err = fault.WithNext(fmt.Errorf("%w; the work so far is kept", err),
			next.Rework.On(a.ref()).Saying("to go on: each attempt gets --max-cost afresh, within the task's --max-task-cost"))
	}
	if e, ok := errors.AsType[*provider.StatusError](err); ok && len(fault.ActionsOf(err)) == 0 {
		setKey := next.AuthSet.On()
		if c.Provider.Name != provider.DeepSeek().Name {
			setKey = setKey.Set(next.Provider, c.Provider.Name)
		}
		if remedy, ok := map[int]next.Action{http.StatusUnauthorized: setKey, http.StatusPaymentRequired: next.Do("add funds")}[e.Status]; ok {
			err = fault.WithNext(err, remedy, next.Rework.On(a.ref()).Then())
		}
	}
	return outcome, err
}

// SandboxMain must be the program's first call. In a process that is part of a
// sandbox it does that job and exits; otherwise it returns at once.
func SandboxMain() { sandbox.Main(worker.Serve) }
