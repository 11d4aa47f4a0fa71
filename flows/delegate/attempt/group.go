// Package attempt carries out one worker run on a deliverable: admit, prepare, work, capture,
// check and settle. Package supervisor decides when; it calls Group.Run, or Salvage after a crash.
//
// Start reading at sequence.go, which has the steps in order. Each step is a method of the
// type attempt, which does not change once it is admitted, and returns what it found. The
// sequence passes that to the record (record.go), which alone writes the task.Attempt.
package attempt

import (
	"context"
	"sync"
	"sync/atomic"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/delegate/environment"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
	"git-dst/isolate/relay"
)

// Supervisor is all that an attempt needs of the process that runs it.
type Supervisor interface {
	// Update changes the attempt's task in the ledger.
	Update(change func(*ledger.Tx, *task.Task) error) error
	// Budget returns the budget that all the task's attempts share, under the cap that now holds.
	Budget(limit relay.Limit) (*relay.Budget, error)
	// Pacer returns what spaces out the requests to a provider.
	Pacer(provider string, concurrency int) *relay.Pacer
	// Notify tells the user something.
	Notify(text string, actions ...next.Action)
}

// Group runs the attempts that one process makes on one task, and holds what they share.
// Its methods may be called concurrently.
type Group struct {
	repo       *repo.Repo
	supervisor Supervisor
	checker    *environment.Checker
	edits      baseline.Edits
	mailboxes  sync.Map // of *mailbox, by attempt
	rulesSeen  atomic.Bool
}

// NewGroup returns a Group, which must be closed.
func NewGroup(ctx context.Context, r *repo.Repo, s Supervisor) *Group {
	return &Group{repo: r, supervisor: s, checker: environment.NewChecker(ctx, r)}
}

// Close abandons any warming of the build cache.
func (g *Group) Close() { g.checker.Close() }

// Run takes the attempt that has just started on d to its end. If ctx ends, the attempt is halted
// and its work is kept. What goes wrong is recorded in the ledger; only failing to do that is an error.
func (g *Group) Run(ctx context.Context, t *task.Task, d *task.Deliverable) error {
	return g.newSequence(t, d).run(ctx)
}

// Refuse ends the attempt that has just started on d, because it could not be given a slot.
func (g *Group) Refuse(t *task.Task, d *task.Deliverable, why error) error {
	s := g.newSequence(t, d)
	s.record.fail(task.Preparation, task.Admission, why)
	return s.settle()
}

func (g *Group) newSequence(t *task.Task, d *task.Deliverable) *sequence {
	s := newSequence(g.repo, t, d, g.supervisor.Update)
	s.group, s.record.Failure = g, nil // any earlier failure was of checks that were interrupted
	return s
}
