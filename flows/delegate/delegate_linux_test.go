package delegate_test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"git-dst/flows/delegate"
	"git-dst/flows/delegate/delegatetest"
	"git-dst/flows/delegate/intake"
	"git-dst/flows/delegate/supervisor"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/task"
)

func TestMain(m *testing.M) {
	supervisor.SandboxMain()
	if len(os.Args) > 1 && os.Args[1] == supervisor.SuperviseCommand { // this program is also the background process
		r, err := repo.Open(context.Background(), ".")
		if err == nil {
			err = delegate.Supervise(context.Background(), r, task.ID(os.Args[3]), nil, 0, os.Stdout)
		}
		if err != nil {
			fmt.Fprint(os.Stdout, err)
		}
		return
	}
	os.Exit(m.Run())
}

// door notes what Run asks of its caller, in order.
type door struct{ events []string }

func (d *door) run(t *testing.T, p *delegatetest.Project, o delegate.Options) (*task.Task, error) {
	o.Notify = func(text string, _ ...next.Action) { d.events = append(d.events, text) }
	o.Watch = func(task.ID) func() {
		d.events = append(d.events, "watch")
		return func() { d.events = append(d.events, "stop") }
	}
	return delegate.Run(t.Context(), p.Open(), func(r *repo.Repo, grants task.Grants) (*task.Task, error) {
		d.events = append(d.events, "ask")
		sub := p.Submission(delegatetest.Deliverable("main", "$ cat main/a >main/b"))
		sub.Grants = grants
		return intake.Register(t.Context(), r, sub)
	}, o)
}

func TestRunGetsTheWorkDoneWithWhatWasGranted(t *testing.T) {
	p, d := delegatetest.New(t, "mkdir main; echo committed >main/a"), door{}
	p.Configure("max_workers = 1") // so that it must work on the very slot that it reserved
	p.Shell("echo edited >main/a")
	got, err := d.run(t, p, delegate.Options{NoWait: true, Grants: task.Grants{Include: []string{"main/a"}}})
	p.Must(err)
	if copied := p.Read(got.Get("main").Last().Tree, "main/b"); copied != "edited\n" || !slices.Equal(d.events, []string{"ask", "watch", "stop"}) {
		t.Errorf("main/b is %q, after %q", copied, d.events)
	}
}

func TestWithNoFreeSlotNothingIsAskedFor(t *testing.T) {
	p, d := delegatetest.New(t, "touch a"), door{}
	p.Configure("max_workers = 1")
	p.Must(p.Open().Create(t.Context()))
	slot, err := supervisor.Reserve(t.Context(), p.Open(), nil)
	p.Must(err)
	defer slot.Leave()
	if got, err := d.run(t, p, delegate.Options{NoWait: true}); got != nil || fault.KindOf(err) != fault.NoCapacity || len(d.events) > 0 {
		t.Errorf("got %v, after %q", err, d.events)
	}
}

func TestADetachedRunWarnsFirstAndIsSupervisedOnReturn(t *testing.T) {
	p, d := delegatetest.New(t, "mkdir main; echo committed >main/a"), door{}
	p.Shell("echo edited >main/a")
	asked, err := d.run(t, p, delegate.Options{Detach: true})
	p.Must(err)
	got, err := supervisor.Wait(t.Context(), p.Open(), asked.ID, nil)
	p.Must(err)
	if state := got.Get("main").State; state != task.Ready {
		t.Errorf("it is %s", state)
	}
	if len(d.events) != 2 || !strings.HasSuffix(d.events[1], "will not see your uncommitted edits to main/a") {
		t.Errorf("the events are %q", d.events)
	}
}

func TestABackgroundProcessThatCannotStartPassesOnItsAdvice(t *testing.T) {
	p := delegatetest.New(t, "touch a")
	p.Must(p.Open().Create(t.Context()))
	err := supervisor.Detach(p.Open(), "0123abcd", 0)
	if actions := fault.ActionsOf(err); len(actions) != 2 || actions[0].Verb != next.Status || !strings.HasSuffix(err.Error(), "in this project") {
		t.Errorf("got %v, with %+v", err, actions)
	}
}
