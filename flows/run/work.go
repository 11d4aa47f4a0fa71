package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"strings"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/role"
	"git-dst/flows/task"
	"git-dst/flows/transcript"
	"git-dst/isolate/relay"
	"git-dst/isolate/sandbox"
	"git-dst/isolate/worker"
)

// crew is what a prepared attempt needs in order to work.
type crew struct {
	role.Binding
	program worker.Program
	job     worker.Job
}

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
	if a.rig.Kit.Cached {
		s.checker.Warm(a.settings, a.head.Tree, a.work.Plan.Checks)
	}
	outcome, err := s.work(ctx, a, c, log)
	if err != nil {
		a.fail(task.Work, "", fault.Worker.Wrap(err))
	} else if outcome.Missing != "" {
		a.fail(task.Work, task.Environment, fault.Worker.Errorf("the worker needs a dependency that is not installed: %s.\nInstall it, then run 'git dst rework %s'",
			strings.Join(strings.Fields(outcome.Missing), " "), a.task.Ref(a.work)))
		a.record.Failure.Missing = outcome.Missing
	}
	a.record.Worked = a.record.Failure == nil
	if err := errors.Join(a.logs.Add(a.desk, transcript.Report, []byte(outcome.Report)), a.logs.Add(a.desk, transcript.Conversation, outcome.Conversation)); err != nil {
		a.fail(task.Capture, "", err)
	}
	a.capture(context.WithoutCancel(ctx), a.rig.Workspace, a.rig.View.Shape, a.rig.Foreign)
}

// work runs the worker with a relay, and stops its sandbox.
func (s *supervisor) work(ctx context.Context, a *attempt, c crew, record *transcript.Writer) (worker.Outcome, error) {
	r := c.Relay(relay.Config{
		Budgets: []*relay.Budget{
			relay.NewBudget("attempt", role.AttemptLimit(a.settings), relay.Spend{}),
			s.taskBudget(a.task, role.TaskLimit(a.settings)),
		},
		Gate:    s.gate(c.Provider.Name, c.Provider.Concurrency),
		OnSpend: record.Spend,
		OnRetry: func(cause error, pause time.Duration) {
			record.Note(fmt.Sprintf("waiting %s: %v", pause.Round(time.Second), cause))
		},
	})
	server := &http.Server{Handler: r, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = server.Serve(a.rig.Box.Listener(relay.Port)) }()
	outcome, err := c.program.Run(ctx, a.rig.Box, c.job, record.Event)
	a.rig.Stop()
	server.Close()
	r.Close()
	a.record.Spend = r.Spend()
	switch cause := r.Err(); {
	case err == nil:
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case errors.Is(cause, relay.ErrCap):
		err = fmt.Errorf("%w; the work so far is kept.\nRun 'git dst rework %s' to go on; --max-cost and --max-task-cost raise the caps", cause, a.task.Ref(a.work))
	case cause != nil:
		err = cause
	}
	return outcome, err
}

// SandboxMain must be the program's first call. In a process that is part of a
// sandbox it does that job and exits; otherwise it returns at once.
func SandboxMain() { sandbox.Main(worker.Serve) }
