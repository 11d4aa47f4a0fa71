package supervisor

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"strings"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/delegate/environment"
	"git-dst/flows/delegate/intake"
	"git-dst/flows/fault"
	"git-dst/flows/repo"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/route"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/gitstate/project"
	"git-dst/isolate/provider"
	"git-dst/isolate/worker"
)

// attempt is one worker run in progress.
type attempt struct {
	batcher     *batcher
	repo        *repo.Repo
	task        *task.Task // as it was at the start, and shared with other attempts
	deliverable *task.Deliverable
	record      *task.Attempt // ours to change, and to write back
	dir         string
	logs        transcript.Files
	env         *environment.Environment // until what was written on it is in the ledger
	moves       int                      // how often its work has moved to another workspace

	head     project.Head
	settings *settings.Settings
}

func (s *supervisor) newAttempt(t *task.Task, d *task.Deliverable) *attempt {
	record := *d.Last()
	return &attempt{
		repo: s.repo, batcher: s.batcher, task: t, deliverable: d, record: &record,
		dir: transcript.Dir(s.repo, t.ID, d.Name, record.N), logs: transcript.Files{},
	}
}

func (a *attempt) ref() string  { return a.task.Ref(a.deliverable) }
func (a *attempt) path() string { return task.Path(a.task.ID, a.deliverable.Name, a.record.N) }
func (a *attempt) workspaceDir() string {
	return filepath.Join(a.dir, "workspace"+strings.Repeat("+", a.moves))
}

// fail records the attempt's first failure.
func (a *attempt) fail(stage task.Stage, cause task.PreparationCause, err error) {
	if a.record.Failure == nil {
		a.record.Failure = task.NewFailure(stage, cause, err)
		a.record.Failure.Stuck = errors.Is(err, worker.ErrStuck)
		if e, ok := errors.AsType[environment.CommandError](err); ok {
			a.record.Failure.Problem, a.record.Failure.Output = e.Problem, e.Output
		}
		if e, ok := errors.AsType[*provider.StatusError](err); ok {
			a.record.Failure.BadAccount = e.Status == http.StatusUnauthorized || e.Status == http.StatusPaymentRequired
		}
	}
}

// attempt takes an attempt that has started to its end. What goes wrong is
// recorded in the ledger; only failing to do that is an error.
func (s *supervisor) attempt(ctx context.Context, a *attempt) error {
	if err := a.admit(ctx); err != nil {
		a.fail(task.Preparation, task.Admission, err)
	} else if err := s.openBudget(a); err != nil {
		a.fail(task.Preparation, task.Environment, fault.Setup.Wrap(err))
	}
	if a.record.Failure != nil {
		return a.settle()
	}
	if !a.record.Worked {
		s.runWorker(ctx, a)
	}
	if a.record.Failure == nil && len(a.deliverable.Plan.Checks) > 0 {
		if err := a.save(""); err != nil { // checks can be long, and must not put the result at risk
			return err
		}
		a.check(ctx, s.checker)
	}
	return a.settle()
}

// admit checks again what may have changed while the attempt was queued.
func (a *attempt) admit(ctx context.Context) (err error) {
	now := a.repo.CachedHeadAndSettings
	if len(a.deliverable.Plan.Needs) > 0 { // one may have been committed this very moment
		now = a.repo.HeadAndSettings
	}
	if a.head, a.settings, err = now(ctx, a.task.GrantsFor(a.deliverable).Flags); err != nil {
		return err
	}
	if err := cmp.Or(a.settings.CheckEnabled(), intake.CheckAccess(a.deliverable, a.settings), a.repo.CheckIdle()); err != nil {
		return err
	}
	return route.Admit(a.repo, a.task, a.deliverable, a.settings)
}

func (a *attempt) check(ctx context.Context, checker *environment.Checker) {
	req, err := CheckRequest(a.repo, a.settings, a.deliverable, a.record)
	var output []byte
	if err == nil {
		a.record.Checks, output, err = checker.Check(ctx, a.settings, req, a.record.Baseline.Tree)
	}
	if err := cmp.Or(err, a.logs.Add(a.repo, transcript.CheckOutput, output)); err != nil {
		a.fail(task.Checking, "", err)
	}
}

// CheckRequest returns the environment on which an attempt's result is checked.
func CheckRequest(r *repo.Repo, s *settings.Settings, d *task.Deliverable, a *task.Attempt) (environment.Request, error) {
	known, err := baseline.KnownIn(r, s, d, a)
	return environment.Request{Tree: a.Tree, Known: known, Commands: d.Plan.Checks}, err
}
