package queue

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"git-dst/flows/fault"
)

// fixture is a queue in a scratch directory.
type fixture struct {
	*testing.T
	dir string
}

func newFixture(t *testing.T) fixture {
	t.Parallel()
	return fixture{t, t.TempDir()}
}

func (r fixture) join(project string) *Ticket {
	r.Helper()
	ticket, err := Join(r.dir, project)
	if err != nil {
		r.Fatal(err)
	}
	return ticket
}

// running returns a ticket that must get a slot at once.
func (r fixture) running(project string, limits Limits) *Ticket {
	r.Helper()
	ticket := r.join(project)
	r.Cleanup(ticket.Leave)
	if err := ticket.Try(r.Context(), limits); err != nil {
		r.Fatalf("%s got no slot: %v", project, err)
	}
	ticket.Started()
	return ticket
}

// refused checks that a new ticket would have to wait, for a reason that has words in it.
func (r fixture) refused(project string, limits Limits, words string) {
	r.Helper()
	ticket := r.join(project)
	defer ticket.Leave()
	if err := ticket.Try(r.Context(), limits); fault.KindOf(err) != fault.NoCapacity || !strings.Contains(err.Error(), words) {
		r.Fatalf("%s: %v, want it held up with %q", project, err, words)
	}
}

// queued returns a ticket once it has said that it waits. It is sent to started when it has a slot.
func (r fixture) queued(project string, limits Limits, started chan<- *Ticket) *Ticket {
	ticket, waits := r.join(project), make(chan string, 2)
	go func() {
		if ticket.Wait(r.Context(), limits, func(reason string) error { waits <- reason; return nil }) == nil {
			ticket.Started()
			started <- ticket
		}
	}()
	receive(r, waits)
	return ticket
}

// standing returns once so many tickets are in the machine's line.
func (r fixture) standing(tickets int) {
	r.Helper()
	for deadline := time.Now().Add(time.Minute); len(occupied(r.dir)) != tickets; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatalf("the machine's line has %q, want %d", occupied(r.dir), tickets)
		}
	}
}

func receive[T any](r fixture, from <-chan T) (value T) {
	r.Helper()
	select {
	case value = <-from:
	case <-time.After(time.Minute):
		r.Fatal("nothing came in a minute")
	}
	return value
}

func TestAProjectsLimitHoldsUpNoOther(t *testing.T) {
	r, narrow, started := newFixture(t), Limits{Project: 1, Machine: 8}, make(chan *Ticket, 1)
	first := r.running("narrow", narrow)
	r.refused("narrow", narrow, "in this project (its max_workers is 1)")
	r.queued("narrow", narrow, started)
	r.running("wide", Limits{Project: 8, Machine: 8})
	// Nor does the other project's worker count against it.
	first.Leave()
	receive(r, started).Leave()
}

func TestTheMachinesLimitBoundsAllProjects(t *testing.T) {
	r, limits := newFixture(t), Limits{Project: 8, Machine: 2, Default: 8}
	r.running("a", limits)
	r.running("b", limits)
	r.refused("a", limits, "on this machine (max_workers is 2")
	r.refused("c", limits, "on this machine (max_workers is 2")
}

func TestWithNoLimitForTheMachineAProjectMayRaiseTheDefault(t *testing.T) {
	r, raised, plain := newFixture(t), Limits{Project: 4, Default: 2}, Limits{Project: 2, Default: 2}
	tickets := []*Ticket{r.running("raised", raised), r.running("raised", raised), r.running("raised", raised)}
	r.running("plain", plain)
	r.refused("plain", plain, "on this machine (max_workers is 4")
	for _, ticket := range tickets {
		ticket.Leave()
	}
	r.running("plain", plain)
	r.refused("third", plain, "on this machine (max_workers is 2")
}

func TestProjectsTakeTurnsAndEachKeepsItsOrder(t *testing.T) {
	r, limits, started := newFixture(t), Limits{Project: 64, Machine: 1}, make(chan *Ticket)
	holder := r.running("large", limits)
	var order []*Ticket
	for range 20 {
		order = append(order, r.queued("large", limits, started))
	}
	r.standing(2)
	question := r.queued("small", limits, started)
	r.standing(3)
	for i, want := range append([]*Ticket{order[0], question}, order[1:]...) {
		holder.Leave()
		if holder = receive(r, started); holder != want {
			t.Fatalf("start %d went to %s", i, holder.project.slot.Path())
		}
	}
	holder.Leave()
}

func TestTheSlotOfADeadProcessIsFree(t *testing.T) {
	r, limits, started := newFixture(t), Limits{Project: 1, Machine: 1}, make(chan *Ticket, 1)
	dead := r.running("a", limits)
	r.queued("a", limits, started)
	// The kernel unlocks a dead process's files, and leaves them where they are.
	if err := errors.Join(dead.project.slot.Unlock(), dead.machine.slot.Unlock()); err != nil {
		t.Fatal(err)
	}
	receive(r, started).Leave()
}

func TestOneWhoGivesUpHoldsUpNoOne(t *testing.T) {
	r, limits, started := newFixture(t), Limits{Project: 8, Machine: 1}, make(chan *Ticket, 1)
	holder, impatient := r.running("a", limits), r.join("a")
	r.queued("a", limits, started)
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	if err := impatient.Wait(ctx, limits, func(string) error { giveUp(); return nil }); !errors.Is(err, context.Canceled) {
		t.Fatalf("Wait returned %v", err)
	}
	impatient.Leave()
	holder.Leave()
	receive(r, started).Leave()
}
