package run

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"git-dst/flows/desk"
	"git-dst/flows/fault"
	"git-dst/flows/queue"
	"git-dst/flows/rig"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
	"git-dst/isolate/relay"
)

// lockDir has a file for each task that has a supervisor. One that is not
// locked was left by a supervisor that died.
const lockDir = "supervisors"

func lockFile(d *desk.Desk, id task.ID) string { return d.Path(lockDir, string(id)) }

func queueDir() string { return filepath.Join(settings.StateDir(), "queue") }

// supervisor runs one task's attempts. It takes and gives up its lock only under
// the ledger's, so whoever has changed the task knows that it will be noticed.
type supervisor struct {
	desk    *desk.Desk
	id      task.ID
	options Options
	lock    *flock.Flock
	checker *rig.Checker
	batcher *batcher
	edits   editList

	active   map[string]context.CancelCauseFunc
	finished chan finish

	mailboxes sync.Map // of *mailbox, by attempt

	mu     sync.Mutex
	budget *relay.Budget // the task's
	gates  map[string]*relay.Gate
}

type finish struct {
	name string
	err  error // the ledger could not be written
}

// errStopped is the cause when a user halts or cancels running work.
var errStopped = fault.Interrupted.Errorf("it was stopped on request")

// claim returns the task's supervisor, or nil if it has one already.
func claim(d *desk.Desk, id task.ID) (*supervisor, error) {
	if err := os.MkdirAll(d.Path(lockDir), 0o700); err != nil {
		return nil, err
	}
	unlock, err := d.Ledger.Lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	lock := flock.New(lockFile(d, id))
	if ours, err := lock.TryLock(); !ours {
		return nil, err
	}
	return &supervisor{
		desk: d, id: id, lock: lock, batcher: &batcher{ledger: d.Ledger, id: id},
		active: map[string]context.CancelCauseFunc{}, finished: make(chan finish), gates: map[string]*relay.Gate{},
	}, nil
}

// resign gives up the lock, unless the task has more to run and goOn is set.
func (s *supervisor) resign(goOn bool) (resigned bool, err error) {
	unlock, err := s.desk.Ledger.Lock()
	if err != nil {
		return false, err
	}
	defer unlock()
	t, err := task.Current(s.desk.Ledger, s.id)
	if err != nil || goOn && (t.Runnable() || t.Any(task.Queued)) {
		return false, err
	}
	return true, errors.Join(os.Remove(s.lock.Path()), s.lock.Unlock())
}

// run returns when nothing more can start, or when ctx has ended and all is halted.
func (s *supervisor) run(ctx context.Context) (err error) {
	// After a failure the lock file stays, unlocked, so that the next command recovers the task.
	defer func() { _ = s.lock.Unlock() }()
	if err := s.settleOrphans(ctx); err != nil {
		return err
	}
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	s.checker = rig.NewChecker(ctx, s.desk)
	defer s.checker.Close()
	changed, stopWatching := Watch(s.desk)
	defer stopWatching()

	for ended := ctx.Done(); ; {
		if err = cmp.Or(err, s.reconcile(ctx)); err != nil {
			abort(err)
		}
		if len(s.active) == 0 {
			if err != nil {
				return err
			}
			if resigned, err := s.resign(ctx.Err() == nil); resigned || err != nil {
				return err
			}
			continue
		}
		select {
		case f := <-s.finished:
			delete(s.active, f.name)
			err = cmp.Or(err, f.err)
		case <-changed:
		case <-ended:
			ended = nil
		}
	}
}

// reconcile makes what is running match what the ledger asks for.
func (s *supervisor) reconcile(ctx context.Context) error {
	step := func(t *task.Task) bool {
		if ctx.Err() != nil {
			return haltUnstarted(t)
		}
		return t.Advance()
	}
	t, err := task.Current(s.desk.Ledger, s.id)
	if err != nil {
		return err
	}
	// Work that is only joining the queue is recorded by its attempt, which may start at once.
	if urgent := ctx.Err() != nil || t.Any(task.Queued); step(t) && urgent {
		t, err = s.batcher.update(func(tx *ledger.Tx, t *task.Task) error {
			tx.Say("%s: queue updated", t.ID)
			step(t)
			return nil
		})
	}
	if err != nil {
		return err
	}
	s.deliver(t)
	for _, work := range t.Deliverables {
		switch cancel := s.active[work.Name]; {
		case cancel != nil && (work.Stop != "" || !work.In(task.Queued, task.Running)):
			cancel(errStopped)
		case cancel == nil && work.State == task.Queued:
			if err := s.begin(ctx, t, work.Name); err != nil {
				return err
			}
		}
	}
	return nil
}

// haltUnstarted halts what was asked for and has not started.
func haltUnstarted(t *task.Task) (changed bool) {
	for _, work := range t.Deliverables {
		if work.In(task.Waiting, task.Queued) {
			changed = t.Apply(work, task.Halt) == nil || changed
		}
	}
	return changed
}

func (s *supervisor) begin(ctx context.Context, t *task.Task, name string) (err error) {
	ticket := s.options.Ticket
	if s.options.Ticket = nil; ticket == nil {
		if ticket, err = queue.Join(queueDir()); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	s.active[name] = cancel
	go func() {
		err := s.attempt(ctx, t.GrantsFor(t.Get(name)).Flags, name, ticket)
		ticket.Leave()
		cancel(nil)
		s.finished <- finish{name, err}
	}()
	return nil
}

// taskBudget returns the budget that the task's attempts share.
func (s *supervisor) taskBudget(t *task.Task, limit relay.Limit) *relay.Budget {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.budget == nil {
		s.budget = relay.NewBudget("task", t.Cap(limit), t.Spend())
	}
	s.budget.SetLimit(t.Cap(limit)) // the user may have changed it since the first attempt
	return s.budget
}

func (s *supervisor) gate(name string, concurrency int) *relay.Gate {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.gates[name] == nil {
		s.gates[name] = relay.NewGate(filepath.Join(queueDir(), "pause-"+name), concurrency)
	}
	return s.gates[name]
}
