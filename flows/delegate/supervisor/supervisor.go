package supervisor

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"git-dst/flows/delegate/attempt"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/repo/lockfile"
	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
	"git-dst/isolate/relay"
)

// supervisor runs the attempts that one command asked for. A task can have several, each
// in its own process, so that no command's deadline, signal or death reaches another's work.
type supervisor struct {
	repo     *repo.Repo
	id       task.ID
	options  Options
	claims   claims
	attempts *attempt.Group
	batcher  *batcher

	wanted   map[string]bool // what it runs or, if another has claimed that, waits for
	active   map[string]context.CancelCauseFunc
	finished chan finish
	lastTurn <-chan struct{} // closed when the latest attempt has left the queue

	said sync.Map // the texts of the notices given

	mu     sync.Mutex
	budget *relay.Budget // the task's
	pacers map[string]*relay.Pacer
}

func newSupervisor(r *repo.Repo, id task.ID, o Options) *supervisor {
	return &supervisor{
		repo: r, id: id, options: o, claims: claims{repo: r, id: id}, batcher: &batcher{ledger: r.Ledger, id: id},
		active: map[string]context.CancelCauseFunc{}, finished: make(chan finish), pacers: map[string]*relay.Pacer{},
	}
}

type finish struct {
	name    string
	started bool
	err     error // the ledger could not be written
}

// errStopped is the cause when a user halts or cancels running work.
var errStopped = fault.Interrupted.Errorf("it was stopped on request")

// run returns when nothing that is wanted can go on, or when ctx has ended and all its own work is halted.
func (s *supervisor) run(ctx context.Context) error {
	defer s.claims.abandon()
	defer s.closeBudget()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	s.attempts = attempt.NewGroup(ctx, s.repo, s)
	defer s.attempts.Close()
	changed, stopWatching := Watch(s.repo)
	defer stopWatching()

	var ended []finish
	for {
		// Whatever this round sees, it is the next that deals with an end of ctx that comes after here.
		stopping, interrupted := ctx.Err() != nil, ctx.Done()
		if stopping {
			interrupted = nil
		}
		others, over, err := s.reconcile(ctx, ended, stopping)
		if err != nil {
			abort(err)
			for len(s.active) > 0 {
				delete(s.active, (<-s.finished).name)
			}
			return err
		}
		if ended = nil; over {
			return nil
		} else if len(s.active)+len(others) == 0 {
			continue // it has changed the task, and looks again
		}
		released, stop := lockfile.AnyReleased(context.WithoutCancel(ctx), others...)
		select {
		case f := <-s.finished:
			ended = s.collect(f)
		case <-changed:
		case <-released.Done():
		case <-interrupted:
		}
		stop()
	}
}

// collect returns first with every other attempt that has ended by now.
func (s *supervisor) collect(first finish) (ended []finish) {
	for f := first; ; {
		delete(s.active, f.name)
		ended = append(ended, f)
		select {
		case f = <-s.finished:
		default:
			return ended
		}
	}
}

// reconcile makes what is running match what the ledger asks for. It returns
// the locks of the other supervisors that it waits for, or that its job is over.
func (s *supervisor) reconcile(ctx context.Context, ended []finish, stopping bool) (others []string, over bool, err error) {
	for _, f := range ended {
		err = cmp.Or(err, f.err)
	}
	if err != nil {
		return nil, false, err
	}
	var found survey
	t, err := withTaskLocked(s.repo, s.id, func(t *task.Task) error {
		s.updateWanted(t, ended)
		if err := s.updateClaims(t); err != nil {
			return err
		}
		if !stopping {
			found = surveyOf(s.repo, t, s.awaited(t))
		}
		if over = len(s.active)+len(found.locks) == 0 && !found.orphaned && !s.hasWork(t, stopping); over {
			return s.claims.release(func(string) bool { return false })
		}
		return nil
	})
	if err == nil && s.options.claimed != nil {
		s.options.claimed()
	}
	switch {
	case err != nil, over:
		return nil, over, err
	case found.orphaned:
		if err := recoverTask(ctx, s.repo, s.id, s.Notify); err != nil {
			return nil, false, err
		}
	}
	return found.locks, false, s.dispatch(ctx, t, stopping)
}

// awaited returns what others run of the wanted deliverables and their needs.
func (s *supervisor) awaited(t *task.Task) []*task.Deliverable {
	wanted := slices.DeleteFunc(slices.Clone(t.Deliverables), func(d *task.Deliverable) bool { return !s.wanted[d.Name] })
	return slices.DeleteFunc(t.Ordered(wanted...), func(d *task.Deliverable) bool { return s.claims.has(d.Name) })
}

// hasWork reports whether something of its own is yet to be started, or halted.
func (s *supervisor) hasWork(t *task.Task, stopping bool) bool {
	blocked := t.Lacking()
	return slices.ContainsFunc(t.Deliverables, func(d *task.Deliverable) bool {
		return s.claims.has(d.Name) && (d.State == task.Queued || d.State == task.Waiting && (stopping || !blocked[d.Name]))
	})
}

// dispatch starts and stops the attempts at its own deliverables.
func (s *supervisor) dispatch(ctx context.Context, t *task.Task, stopping bool) (err error) {
	step := s.advance
	if stopping {
		step = s.haltUnstarted
	}
	// Work that is only joining the queue is recorded by its attempt, which may start at once.
	if urgent := stopping || t.Any(task.Queued); step(t) && urgent {
		t, err = s.batcher.update(func(tx *ledger.Tx, t *task.Task) error {
			tx.Say("%s: queue updated", t.ID)
			step(t)
			return nil
		})
		if err != nil {
			return err
		}
	}
	s.attempts.Deliver(t)
	for _, d := range t.Deliverables {
		switch cancel := s.active[d.Name]; {
		case cancel != nil && (d.Stop != "" || !d.In(task.Queued, task.Running)):
			cancel(errStopped)
		case cancel == nil && d.State == task.Queued && s.claims.has(d.Name):
			s.begin(ctx, t, d)
		}
	}
	if unused := s.options.Ticket; unused != nil { // it would hold up the very work that is waited for
		unused.Leave()
		s.options.Ticket = nil
	}
	return nil
}

func (s *supervisor) advance(t *task.Task) (changed bool) { return t.Advance(s.claims.has) }

// haltUnstarted halts what it has claimed and has not started.
func (s *supervisor) haltUnstarted(t *task.Task) (changed bool) {
	for _, d := range t.Deliverables {
		if d.In(task.Waiting, task.Queued) && s.claims.has(d.Name) {
			changed = t.Apply(d, task.Halt) == nil || changed
		}
	}
	return changed
}

func (s *supervisor) begin(ctx context.Context, t *task.Task, d *task.Deliverable) {
	ctx, cancel := context.WithCancelCause(ctx)
	s.active[d.Name] = cancel
	turn := s.nextTurn(d.Name, t.GrantsFor(d).Flags)
	go func() {
		started, err := turn.take(ctx)
		turn.leave()
		cancel(nil)
		s.finished <- finish{d.Name, started, err}
	}()
}

// Update changes the task, in one transaction with any other changes that arrive meanwhile.
func (s *supervisor) Update(change func(*ledger.Tx, *task.Task) error) error {
	_, err := s.batcher.update(change)
	return err
}

// Notify tells the user something, once however many attempts meet it.
func (s *supervisor) Notify(text string, actions ...next.Action) {
	if _, repeated := s.said.LoadOrStore(text, true); !repeated && s.options.Notify != nil {
		s.options.Notify(text, actions...)
	}
}
