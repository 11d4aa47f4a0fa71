package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"git-dst/flows/auth"
	"git-dst/flows/baseline"
	"git-dst/flows/fault"
	"git-dst/flows/rig"
	"git-dst/flows/scope"
	"git-dst/flows/task"
	"git-dst/flows/transcript"
	"git-dst/isolate/provider"
	"git-dst/isolate/relay"
	"git-dst/isolate/sandbox"
	"git-dst/isolate/toolchain"
	"git-dst/isolate/worker"
)

// crew is what a prepared attempt needs in order to work.
type crew struct {
	provider provider.Provider
	key      string
	program  worker.Program
	job      worker.Job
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

// prepare does all that can fail without spending. The key is read last.
func (s *supervisor) prepare(ctx context.Context, a *attempt, log *transcript.Writer) (c crew, err error) {
	if c, err = a.choose(); err != nil {
		return c, err
	}
	// 'git status' is the slowest step on a large tree, so it runs beside the others.
	var uncommitted []string
	var listing sync.WaitGroup
	defer listing.Wait()
	if len(a.work.Plan.Scope) > 0 && !a.settings.Dirty {
		listing.Go(func() { uncommitted, _ = baseline.Uncommitted(ctx, a.desk, a.settings, scope.Scope(a.work.Plan.Scope)) })
	}
	if a.record.Baseline, err = baseline.For(ctx, a.desk, a.head, a.settings, a.task, a.work); err != nil {
		return c, err
	}
	req := rig.Request{
		Tree: a.record.Baseline.Tree, Known: a.record.Baseline.Known, Commands: a.work.Plan.Checks, Dir: a.workspaceDir(),
		ReadOnly: c.job.ReadOnly, Mounts: c.program.Mounts(), Ports: []int{relay.Port},
	}
	for _, dep := range a.work.Plan.Dependencies {
		if dep.Kind == toolchain.KindCommand {
			req.Commands = append(slices.Clip(req.Commands), dep.Value)
		}
	}
	if err := a.brief(ctx, &c.job, &req); err != nil {
		return c, err
	}
	if a.rig, err = rig.Open(ctx, a.desk, a.settings, req); err != nil {
		return c, err
	}
	if withheld := a.rig.View.Withheld; len(withheld) > 0 {
		c.job.Context += "\nThese tracked files are withheld from you; do not create them: " + fault.Some(withheld) + ".\n"
	}
	if _, err := c.program.Probe(ctx, a.rig.Box); err != nil {
		return c, err
	}
	if err := cmp.Or(toolchain.Probe(ctx, a.rig.Box, a.work.Plan.Checks, a.work.Plan.Dependencies), a.saveManifest()); err != nil {
		return c, err
	}
	listing.Wait()
	if notice := unseenNotice(ctx, a.desk, a.task.Ref(a.work), a.head, a.record.Baseline, uncommitted); notice != "" {
		log.Note(notice)
		s.notify(notice)
	}
	c.key, err = auth.Key(c.provider)
	return c, err
}

// choose settles the runtime, model and effort. None is ever replaced by another.
func (a *attempt) choose() (c crew, err error) {
	if c.provider, err = a.settings.ChosenProvider(); err != nil {
		return c, err
	}
	planned, limits := a.work.Plan, c.provider.Model(a.settings.Model)
	effort, err := limits.Level(a.settings.EffortFor(planned.Effort))
	if err != nil {
		return c, err
	}
	a.record.Runtime, a.record.Provider, a.record.Model, a.record.Effort = a.settings.Runtime, c.provider.Name, a.settings.Model, effort
	c.job = worker.Job{
		Brief: planned.Brief, Scope: planned.Scope, Acceptance: planned.Acceptance, Checks: planned.Checks, ReadOnly: !planned.Kind.Writes(),
		Model: a.settings.Model, Limits: limits, Effort: effort,
	}
	c.program, err = worker.Locate(a.settings.Runtime)
	return c, err
}

// work runs the worker with a relay, and stops its sandbox.
func (s *supervisor) work(ctx context.Context, a *attempt, c crew, record *transcript.Writer) (worker.Outcome, error) {
	const tasksWorth = 5 // attempts, where the cap is in tokens
	tokens := int64(a.settings.MaxTokens)
	r := relay.New(relay.Config{
		Provider: c.provider, Model: a.record.Model, Effort: a.record.Effort, Key: c.key,
		Budgets: []*relay.Budget{
			relay.NewBudget("attempt", relay.Limit{Cost: a.settings.MaxCost, Tokens: tokens}, relay.Spend{}),
			s.taskBudget(a.task, relay.Limit{Cost: a.settings.MaxTaskCost, Tokens: tasksWorth * tokens}),
		},
		Gate:    s.gate(c.provider.Name, c.provider.Concurrency),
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
