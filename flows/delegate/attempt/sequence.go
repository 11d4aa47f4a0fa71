package attempt

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"sync"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/delegate/environment"
	"git-dst/flows/fault"
	"git-dst/flows/repo"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/route/models"
	"git-dst/flows/task"
	"git-dst/isolate/relay"
	"git-dst/isolate/workspace"
)

// sequence takes an attempt through its steps, and gives what each returns to the record.
type sequence struct {
	attempt *attempt
	record  *record
	group   *Group    // nil for an attempt that is salvaged
	place   workplace // until what was written there is in the ledger
}

// workplace is where an attempt's files are.
type workplace struct {
	env   *environment.Environment // nil for an advisory role, which has no files
	moves int                      // how often they have moved to another environment
}

func newSequence(r *repo.Repo, t *task.Task, d *task.Deliverable, update updater) *sequence {
	n := d.Last().N
	a := &attempt{repo: r, task: t, deliverable: d, n: n, dir: transcript.Dir(r, t.ID, d.Name, n)}
	return &sequence{attempt: a, record: &record{Attempt: *d.Last(), of: a, update: update, logs: transcript.Files{}}}
}

func (s *sequence) run(ctx context.Context) error {
	a := s.attempt
	if err := a.admit(ctx); err != nil {
		s.record.fail(task.Preparation, task.Admission, err)
		return s.settle()
	}
	taskBudget, err := s.group.supervisor.Budget(a.task.Cap(models.TaskLimit(a.settings)))
	if err != nil {
		s.record.fail(task.Preparation, task.Environment, fault.Setup.Wrap(err))
		return s.settle()
	}
	if !s.record.Worked { // or else it was halted during its checks, and only they remain
		s.work(ctx, taskBudget)
	}
	if s.record.Failure == nil && len(a.deliverable.Plan.Checks) > 0 {
		if err := s.release(s.record.save()); err != nil { // checks can be long, and must not put the result at risk
			return err
		}
		s.record.setChecks(a.check(ctx, s.group.checker, s.record.Attempt))
	}
	return s.settle()
}

// work prepares the attempt, lets the worker work, and captures what it wrote.
func (s *sequence) work(ctx context.Context, taskBudget *relay.Budget) {
	a := s.attempt
	log, err := transcript.Create(a.dir)
	if err != nil {
		s.record.fail(task.Preparation, task.Environment, fault.Setup.Wrap(err))
		return
	}
	defer log.Close()
	role, err := s.prepare(ctx, log)
	if err != nil {
		s.record.fail(task.Preparation, task.Environment, fault.Setup.Wrap(cmp.Or(context.Cause(ctx), err)))
		return
	}
	if env := s.place.env; env != nil && env.UsesBuildCache() {
		s.group.checker.Warm(a.settings, a.head.Tree, a.deliverable.Plan.Checks)
	}
	metered := &meteredRun{
		attempt: a, baseline: s.record.Baseline, supervisor: s.group.supervisor, log: log,
		mail: s.group.mailbox(a.task, a.deliverable), masker: a.newMasker(s.record.Baseline.Tree),
		budgets: []*relay.Budget{relay.NewBudget("attempt", models.AttemptLimit(a.settings), relay.Spend{}), taskBudget},
		place:   s.place, progress: progress{leftovers: s.record.leftovers()}, moved: s.checkpoint,
	}
	s.record.setWork(metered.run(ctx, role))
	s.capture(context.WithoutCancel(ctx))
}

// prepare does all that can fail without spending, and returns the worker's role. The key is read last.
func (s *sequence) prepare(ctx context.Context, log *transcript.Writer) (*roleRun, error) {
	a, notify := s.attempt, s.group.supervisor.Notify
	binding, err := models.For(a.settings, a.deliverable.Plan)
	if err != nil {
		return nil, err
	}
	s.record.setModel(binding)
	role, err := newRoleRun(a.settings, binding, a.plannedJob(), 1)
	if err != nil {
		return nil, err
	}
	if notice, unpriced := role.UnpricedNotice(); unpriced {
		notify(notice.Text) // how to give it a price would be noise on every run
	}
	// 'git status' is the slowest step on a large tree, so it runs beside the others.
	var uncommitted []string
	var listing sync.WaitGroup
	defer listing.Wait()
	if !role.Advisory() && !a.settings.Dirty {
		listing.Go(func() { uncommitted = s.group.edits.Concerning(ctx, a.repo, a.settings, a.task, a.deliverable) })
	}
	from, err := a.startingPoint(ctx)
	if s.record.setStart(from); err != nil {
		return nil, err
	}
	if role.job, err = a.brief(ctx, role.job, from); err != nil {
		return nil, err
	}
	role.known, role.take = from.known, a.reportTaker()
	if !role.Advisory() {
		if s.place.env, err = a.openEnvironment(ctx, role, from.tree, from.known, 0); err != nil {
			return nil, err
		}
		layout := s.place.env.Layout()
		s.group.warnOfLayout(ctx, a, layout)
		role.job.Context += describeLayout(layout)
		if err := s.place.env.Probe(ctx, a.deliverable.Plan.Checks, a.deliverable.Plan.Dependencies); err != nil {
			return nil, err
		}
	}
	if err := a.saveManifest(s.record.Attempt, s.place); err != nil {
		return nil, err
	}
	listing.Wait()
	if notice, lacks := baseline.UnseenNotice(ctx, a.repo, a.ref(), a.head, from.baseline, uncommitted); lacks {
		log.Note(notice.Text)
		notify(notice.Text, notice.Actions...)
	}
	return role, role.Confirm(ctx)
}

// checkpoint notes that the attempt's files have moved, so that they are found after a crash.
func (s *sequence) checkpoint(to workplace, sofar progress) error {
	s.place = to
	s.record.setProgress(sofar)
	return s.attempt.saveManifest(s.record.Attempt, to)
}

// capture turns what changed into the attempt's result. If it cannot, the workspace is kept.
func (s *sequence) capture(ctx context.Context) {
	a, env := s.attempt, s.place.env
	events, logErr := os.ReadFile(filepath.Join(a.dir, transcript.Events))
	if logErr == nil {
		logErr = s.record.addLog(transcript.Events, events)
	}
	captured, err := a.capture(ctx, env, s.record.Attempt, s.record.leftovers())
	s.record.setResult(captured)
	if err == nil && s.record.Worked && len(captured.conflicts) > 0 {
		s.record.failUnresolved()
	}
	if err := cmp.Or(err, logErr); err != nil && env == nil {
		s.record.fail(task.Capture, "", err)
	} else if err != nil {
		s.record.failKeeping(env.Location(), err)
	}
}

// settle ends the attempt.
func (s *sequence) settle() error {
	if err := s.release(s.record.end()); err != nil {
		return err
	}
	if s.record.Kept == "" {
		_ = workspace.RemoveAll(s.attempt.dir) // gc removes what is left
	}
	return nil
}

// release closes the environment once the record has been saved, and returns saveErr.
// The workspace stays if it holds anything that the ledger does not.
func (s *sequence) release(saveErr error) error {
	if env := s.place.env; env != nil {
		if saveErr != nil || s.record.Kept != "" {
			env.Keep()
		}
		env.Close()
		s.place.env = nil
	}
	return saveErr
}
