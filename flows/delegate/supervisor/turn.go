package supervisor

import (
	"context"
	"time"

	"git-dst/flows/delegate/queue"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
)

// QueueDir is where a project's attempts wait for a slot.
func QueueDir(r *repo.Repo) string { return queue.ProjectDir(repo.QueueDir(), r.ID()) }

func joinQueue(r *repo.Repo) (*queue.Ticket, error) {
	return queue.Join(repo.QueueDir(), r.ID())
}

func limitsOf(s *settings.Settings) queue.Limits {
	return queue.Limits{Project: s.MaxWorkers, Machine: s.MachineWorkers, Default: settings.DefaultWorkers}
}

// turn is a deliverable's way from queued to running. A supervisor has one
// ticket waiting at a time, so a large plan takes turns with other commands.
type turn struct {
	*supervisor
	name   string
	flags  settings.Flags
	ticket *queue.Ticket
	after  <-chan struct{} // the end of the turn before it; nil for the first
	over   chan struct{}
}

func (s *supervisor) nextTurn(name string, flags settings.Flags) *turn {
	next := &turn{supervisor: s, name: name, flags: flags, ticket: s.options.Ticket, after: s.lastTurn, over: make(chan struct{})}
	s.options.Ticket, s.lastTurn = nil, next.over
	return next
}

// take waits for a slot and runs an attempt on it, unless the deliverable is stopped first.
// An error means that the ledger could not be written.
func (u *turn) take(ctx context.Context) (started bool, err error) {
	admission := u.wait(ctx)
	if ctx.Err() != nil {
		u.passOn()
		return false, nil //nolint:nilerr // it never started, and the supervisor halts it
	}
	at := time.Now().UTC()
	if u.ticket != nil {
		u.ticket.Started()
	}
	u.passOn()
	t, err := u.batcher.update(func(tx *ledger.Tx, t *task.Task) error {
		u.advance(t)
		d := t.Get(u.name)
		if started = d != nil && d.Can(task.Start); !started { // whoever stopped it was quicker
			return nil
		}
		tx.Say("%s: started", t.Ref(d))
		return t.StartAt(d, at)
	})
	if err != nil || !started {
		return false, err
	}
	if admission != nil {
		return true, u.attempts.Refuse(t, t.Get(u.name), admission)
	}
	return true, u.attempts.Run(ctx, t, t.Get(u.name))
}

func (u *turn) wait(ctx context.Context) (err error) {
	if u.after != nil {
		select {
		case <-u.after:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	if u.ticket == nil {
		if u.ticket, err = joinQueue(u.repo); err != nil {
			return err
		}
	}
	_, current, err := u.repo.CachedHeadAndSettings(ctx, u.flags)
	if err != nil {
		return err
	}
	return u.ticket.Wait(ctx, limitsOf(current), u.heldUp)
}

// heldUp tells the user, and through the ledger every other door, what the work waits for.
func (u *turn) heldUp(reason string) error {
	u.Notify(string(u.id) + " has work in the queue: " + reason)
	note := func(t *task.Task) (changed bool) {
		changed = u.advance(t) || t.HeldUp != reason
		t.HeldUp = reason
		return changed
	}
	if t, err := store.Current(u.repo.Ledger, u.id); err != nil || !note(t) {
		return err
	}
	_, err := u.batcher.update(func(tx *ledger.Tx, t *task.Task) error {
		tx.Say("%s: queued: %s", t.ID, reason)
		note(t)
		return nil
	})
	return err
}

// passOn lets the next turn begin, once those before this one are over too.
func (u *turn) passOn() {
	go func() {
		if u.after != nil {
			<-u.after
		}
		close(u.over)
	}()
}

// leave gives up the slot.
func (u *turn) leave() {
	if u.ticket != nil {
		u.ticket.Leave()
	}
}
