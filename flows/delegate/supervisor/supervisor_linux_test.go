package supervisor

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"git-dst/flows/delegate/delegatetest"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
)

func TestMain(m *testing.M) {
	SandboxMain()
	os.Exit(m.Run())
}

var deliverable = delegatetest.Deliverable

// stalls is the brief of a worker that writes a file, and then is busy until it is stopped.
const stalls = "$ mkdir slow; echo half >slow/a\n$ sleep 600"

func wantStates(t *testing.T, got *task.Task, want ...task.State) {
	t.Helper()
	var states []task.State
	for _, d := range got.Deliverables {
		states = append(states, d.State)
	}
	if !slices.Equal(states, want) {
		t.Fatalf("the states are %v, want %v", states, want)
	}
}

// driveUntilStalled drives a task on another goroutine, until its one worker has written its file.
// The function that it returns waits for Drive's error.
func driveUntilStalled(ctx context.Context, t *testing.T, p *delegatetest.Project, id task.ID) (wait func() error) {
	t.Helper()
	r, ended := p.Open(), make(chan error, 1)
	go func() {
		_, err := Drive(ctx, r, id, Options{})
		ended <- err
	}()
	wait = sync.OnceValue(func() error { return <-ended })
	t.Cleanup(func() { _ = wait() }) // the test's context has ended by then
	for len(p.Provider.Requests()) < 2 {
		if time.Sleep(5 * time.Millisecond); len(ended) > 0 {
			t.Fatalf("it ended early: %v", wait())
		}
	}
	return wait
}

func TestNeedsRunFirstAndAFailureBlocksOnlyWhatNeedsIt(t *testing.T) {
	p := delegatetest.New(t, "touch a")
	id := p.Launch(deliverable("second", "$ mkdir second; cp first/a second/a", "needs = ['first']") +
		deliverable("first", "$ mkdir first; echo one >first/a") +
		deliverable("broken", "@status 402") +
		deliverable("blocked", "$ true", "needs = ['broken']")).ID
	r := p.Open()
	got, err := Drive(t.Context(), r, id, Options{})
	p.Must(err)
	wantStates(t, got, task.Ready, task.Ready, task.Failed, task.Waiting)
	if copied := p.Read(got.Get("second").Last().Tree, "second/a"); copied != "one\n" {
		t.Errorf("second/a is %q", copied)
	}
	if AnySupervised(r) {
		t.Error("a claim is left")
	}
}

func TestOnlyTheNamedDeliverablesAndTheirNeedsRun(t *testing.T) {
	p := delegatetest.New(t, "touch a")
	id := p.Launch(deliverable("need", "$ true") + deliverable("named", "$ true", "needs = ['need']") + deliverable("other", "$ true")).ID
	got, err := Drive(t.Context(), p.Open(), id, Options{Names: []string{"named"}})
	p.Must(err)
	wantStates(t, got, task.Ready, task.Ready, task.Waiting)
}

func TestTwoSupervisorsRunEachDeliverableOnce(t *testing.T) {
	p := delegatetest.New(t, "touch a")
	id := p.Launch(deliverable("one", "@say Done") + deliverable("two", "@say Done", "needs = ['one']")).ID
	var both sync.WaitGroup
	for range 2 {
		r := p.Open()
		both.Go(func() {
			if got, err := Drive(t.Context(), r, id, Options{}); err != nil || got.Get("two").State != task.Ready {
				t.Errorf("it returned before the work was done: %v", err)
			}
		})
	}
	both.Wait()
	if n := len(p.Provider.Requests()); n != 2 {
		t.Errorf("the provider got %d requests, want 2", n)
	}
}

func TestHaltKeepsTheWork(t *testing.T) {
	p := delegatetest.New(t, "touch a")
	planned := p.Launch(deliverable("slow", stalls))
	wait, r := driveUntilStalled(t.Context(), t, p, planned.ID), p.Open()
	if !Supervised(r, planned.ID, "slow") {
		t.Error("running work has no supervisor")
	}
	got, err := Halt(t.Context(), r, task.Selection{Task: planned})
	p.Must(errors.Join(err, wait()))
	wantStates(t, got, task.Halted)
	if kept := p.Read(got.Get("slow").Last().Tree, "slow/a"); kept != "half\n" {
		t.Errorf("slow/a is %q", kept)
	}
}

func TestAnInterruptHaltsWhatRunsAndWhatIsQueued(t *testing.T) {
	p := delegatetest.New(t, "touch a")
	p.Configure("max_workers = 1")
	id := p.Launch(deliverable("slow", stalls) + deliverable("queued", "$ true")).ID
	ctx, interrupt := context.WithCancel(t.Context())
	wait := driveUntilStalled(ctx, t, p, id)
	if interrupt(); fault.KindOf(wait()) != fault.Interrupted {
		t.Errorf("Drive returned %v", wait())
	}
	got := p.Task(id)
	wantStates(t, got, task.Halted, task.Halted)
	if len(got.Get("queued").Attempts) > 0 {
		t.Error("a second worker started, with one slot")
	}
}

func TestATimeLimitCountsTheQueue(t *testing.T) {
	p := delegatetest.New(t, "touch a")
	p.Configure("max_workers = 1")
	id, r := p.Launch(deliverable("main", "$ true")).ID, p.Open()
	slot, err := Reserve(t.Context(), r, nil)
	p.Must(err)
	defer slot.Leave()
	slot.Started()
	got, err := Drive(t.Context(), r, id, Options{Timeout: 100 * time.Millisecond})
	if err == nil || fault.KindOf(err) != fault.Deadline || len(p.Provider.Requests()) > 0 {
		t.Errorf("Drive returned %v, after %d requests", err, len(p.Provider.Requests()))
	}
	wantStates(t, got, task.Halted)
}

func TestAwaitGivesNewsOnceAndStopsNothing(t *testing.T) {
	p := delegatetest.New(t, "touch a")
	planned := p.Launch(deliverable("slow", stalls) + deliverable("quick", "@say Done"))
	r, all := p.Open(), task.Selection{Task: planned}
	_, err := Drive(t.Context(), r, planned.ID, Options{Names: []string{"quick"}})
	p.Must(err)
	driveUntilStalled(t.Context(), t, p, planned.ID)

	if _, news, err := Await(t.Context(), r, all, true, 0); err != nil || !slices.Equal(news, []string{"quick"}) {
		t.Errorf("the news is %v: %v", news, err)
	}
	got, news, err := Await(t.Context(), r, all, true, 50*time.Millisecond)
	if actions := fault.ActionsOf(err); len(news) > 0 || len(actions) != 1 || actions[0].Verb != next.Wait {
		t.Errorf("the second time, the news is %v: %v", news, err)
	}
	wantStates(t, got, task.Running, task.Ready)
}

func TestRecoveryEndsWhatADeadSupervisorLeftAndRerunsNothing(t *testing.T) {
	p := delegatetest.New(t, "touch a")
	id, r := p.Launch(deliverable("running", "$ true")+deliverable("queued", "$ true")).ID, p.Open()
	dead := newSupervisor(r, id, Options{})
	p.Must(errors.Join(dead.claims.take("running"), dead.claims.take("queued")))
	p.Must(dead.Update(func(tx *ledger.Tx, t *task.Task) error {
		tx.Say("started")
		dead.advance(t)
		return t.StartAt(t.Get("running"), time.Now())
	}))
	var advice []string
	notify := func(_ string, actions ...next.Action) { advice = append(advice, string(actions[0].Verb)) }

	p.Must(Recover(t.Context(), r, notify))
	wantStates(t, p.Task(id), task.Running, task.Queued) // its supervisor still lives

	dead.claims.abandon()
	p.Must(Recover(t.Context(), r, notify))
	wantStates(t, p.Task(id), task.Failed, task.Halted)
	if got := strings.Join(advice, " "); got != "rework resume" || AnySupervised(r) || len(p.Provider.Requests()) > 0 {
		t.Errorf("the advice is %q; a claim is left: %t; requests: %d", got, AnySupervised(r), len(p.Provider.Requests()))
	}
}

func TestChangesThatArriveTogetherShareATransaction(t *testing.T) {
	p := delegatetest.New(t, "touch a")
	id, r := p.Launch(deliverable("main", "$ true")).ID, p.Open()
	const changes = 8
	b, transactions := &batcher{ledger: r.Ledger, id: id}, map[*ledger.Tx]bool{}
	b.writing.Lock() // as if an earlier transaction were under way
	var all sync.WaitGroup
	for range changes {
		all.Go(func() {
			if _, err := b.update(func(tx *ledger.Tx, t *task.Task) error {
				tx.Say("changed")
				t.Title, transactions[tx] = t.Title+"+", true
				return nil
			}); err != nil {
				t.Error(err)
			}
		})
	}
	for waiting := 0; waiting < changes; time.Sleep(time.Millisecond) {
		b.mu.Lock()
		if b.next != nil {
			waiting = len(b.next.changes)
		}
		b.mu.Unlock()
	}
	b.writing.Unlock()
	all.Wait()
	got, err := store.Current(r.Ledger, id)
	p.Must(err)
	if n := strings.Count(got.Title, "+"); n != changes || len(transactions) != 1 {
		t.Errorf("%d of %d changes were written, in %d transactions", n, changes, len(transactions))
	}
}
