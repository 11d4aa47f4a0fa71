package standing_test

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/flows/task/standing"
	"git-dst/routing"
)

func anyTask(t *rapid.T) *task.Task {
	made := &task.Task{ID: "0123abcd"}
	for i := range rapid.IntRange(1, 5).Draw(t, "deliverables") {
		d := &task.Deliverable{Name: fmt.Sprint(i), State: task.Planned, Plan: plan.Deliverable{Checks: plan.List{"test"}}}
		d.Executor = rapid.SampledFrom([]routing.Executor{routing.Worker, routing.Worker, routing.Coordinator}).Draw(t, "executor")
		for j := range i {
			if rapid.Bool().Draw(t, "needs") {
				d.Plan.Needs = append(d.Plan.Needs, fmt.Sprint(j))
			}
		}
		made.Deliverables = append(made.Deliverables, d)
	}
	return made
}

// capture gives d's running attempt a result, built on those that it needs.
func capture(t *task.Task, d *task.Deliverable) {
	a := d.Last()
	a.Result, a.Baseline.Needs = "result", map[string]int{}
	for _, need := range t.Inputs(d) {
		a.Baseline.Needs[need.Name] = need.Result().N
	}
}

// happened counts the events that were applied.
type happened map[task.Event]int

// apply makes an event happen that can, with what its real caller would record.
func (h happened) apply(t *task.Task, d *task.Deliverable, e task.Event, how outcome) error {
	h[e]++
	switch e {
	case task.Rework, task.Accept, task.Reject, task.Cancel, task.Done:
		return t.Judge(d, task.Verdict{Event: e})
	case task.Restore:
		return t.Restore(d)
	case task.Finish:
		capture(t, d)
		d.Last().Worked, d.Last().Checks, d.Last().Failure = true, how.checks(), nil
	case task.Checked:
		err := t.Apply(d, e)
		d.Last().Checks, d.Last().Failure = how.checks(), nil
		return err
	case task.Fail, task.Halt:
		if d.State == task.Running {
			if d.Last().Failure = new(task.Failure); how.captured {
				capture(t, d)
				d.Last().Worked = how.good
			}
		}
	}
	return t.Apply(d, e)
}

// outcome is how far an attempt got.
type outcome struct {
	captured bool // it has a result, though it fails or is halted
	good     bool // its worker finished, and any checks that ran passed
}

func (o outcome) checks() *task.Checks {
	if o.good {
		return &task.Checks{Runs: []task.CheckRun{{}}}
	}
	return &task.Checks{Runs: []task.CheckRun{{Exit: 1}}}
}

// advance queues and blocks, as a supervisor does after every change.
func (h happened) advance(t *task.Task) {
	before := map[*task.Deliverable]task.State{}
	for _, d := range t.Deliverables {
		before[d] = d.State
	}
	t.Advance(func(string) bool { return true })
	for d, state := range before {
		switch {
		case state == task.Waiting && d.State == task.Queued:
			h[task.Queue]++
		case state == task.Queued && d.State == task.Waiting:
			h[task.Block]++
		}
	}
}

// obey does what an action would, with workers that succeed.
func obey(t *task.Task, action next.Action) (err error) {
	var name string
	if len(action.Refs) > 0 {
		_, name, _ = strings.Cut(action.Refs[0], "/")
	}
	h, success := happened{}, outcome{good: true}
	switch {
	case action.Verb == next.Run:
		for _, d := range t.Deliverables {
			if d.Can(task.Launch) {
				err = errors.Join(err, t.Apply(d, task.Launch))
			}
		}
	case name != "": // on a whole task, wait and resume only get a supervisor to run
		err = h.apply(t, t.Get(name), task.Event(action.Verb), success)
	}
	for h.advance(t); err == nil && t.Any(task.Queued, task.Running); h.advance(t) {
		d := t.Deliverables[slices.IndexFunc(t.Deliverables, func(d *task.Deliverable) bool { return d.In(task.Queued, task.Running) })]
		if d.State == task.Queued {
			err = t.Apply(d, task.Start)
		} else {
			err = h.apply(t, d, task.Finish, success)
		}
	}
	return err
}

// After any sequence of commands and outcomes, every open deliverable can be
// cancelled, and following the advice that 'status' gives closes the task.
func TestEveryStateHasAnExit(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "3000"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	applied := happened{}
	rapid.Check(t, func(t *rapid.T) {
		subject := anyTask(t)
		for range rapid.IntRange(0, 60).Draw(t, "steps") {
			step(t, subject, applied)
			for _, d := range subject.Deliverables {
				if d.Open() && (!d.Can(task.Cancel) || len(standing.Of(subject, d).Actions) == 0) {
					t.Fatalf("%s is %s, with no way out", d.Name, d.State)
				}
			}
		}
		for range 10 * len(subject.Deliverables) {
			i := slices.IndexFunc(subject.Deliverables, (*task.Deliverable).Open)
			if i < 0 {
				return
			}
			advice := standing.Of(subject, subject.Deliverables[i]).Actions[0]
			if err := obey(subject, advice); err != nil {
				t.Fatalf("%s: %v", advice.Command(), err)
			}
		}
		t.Fatalf("the advice goes in circles: %v", standing.All(subject))
	})
	for _, e := range task.Events() {
		if applied[e] == 0 {
			t.Errorf("%q never happened, so nothing is known of the states that it leads to", e)
		}
	}
}

// step tries any event on a deliverable, and then applies one that can happen.
func step(t *rapid.T, subject *task.Task, applied happened) {
	d := rapid.SampledFrom(subject.Deliverables).Draw(t, "deliverable")
	if e, before := rapid.SampledFrom(task.Events()).Draw(t, "any event"), d.State; !d.Can(e) {
		if subject.Apply(d, e) == nil || d.State != before {
			t.Fatalf("%s happened to what is %s", e, before)
		}
		if len(fault.ActionsOf(standing.Check(subject, d, e))) == 0 {
			t.Fatalf("%s is refused for what is %s, with no advice", e, before)
		}
	}
	var possible []task.Event
	for _, e := range task.Events() {
		switch {
		case !d.Can(e), e == task.Queue, e == task.Block: // those two follow from the needs, in advance
		case e == task.Cancel, e == task.Done, e == task.Halt:
			possible = append(possible, e)
		default: // more often, or few tasks would get far
			possible = append(possible, e, e, e, e)
		}
	}
	if len(possible) == 0 {
		return
	}
	how := outcome{rapid.Bool().Draw(t, "captured"), rapid.Bool().Draw(t, "good")}
	if err := applied.apply(subject, d, rapid.SampledFrom(possible).Draw(t, "event"), how); err != nil {
		t.Fatal(err)
	}
	applied.advance(subject)
}
