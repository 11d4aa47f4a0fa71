package standing_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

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

// endings are the ways in which a supervisor settles a running attempt.
var endings = map[string]func(*task.Task, *task.Deliverable) error{
	"passes":               func(t *task.Task, d *task.Deliverable) error { return finish(t, d, 0) },
	"fails its checks":     func(t *task.Task, d *task.Deliverable) error { return finish(t, d, 1) },
	"fails in preparation": func(t *task.Task, d *task.Deliverable) error { return t.Apply(d, task.Fail) },
	"fails at work": func(t *task.Task, d *task.Deliverable) error {
		capture(t, d)
		return t.Apply(d, task.Fail)
	},
	"is halted in its checks": func(t *task.Task, d *task.Deliverable) error {
		capture(t, d)
		d.Last().Worked = true
		return t.Apply(d, task.Halt)
	},
}

func finish(t *task.Task, d *task.Deliverable, exit int) error {
	capture(t, d)
	d.Last().Worked, d.Last().Checks = true, &task.Checks{Runs: []task.CheckRun{{Exit: exit}}}
	return t.Apply(d, task.Finish)
}

// obey does what a suggested command would, with workers that succeed.
func obey(t *task.Task, command string) (err error) {
	words := strings.Fields(command)
	_, name, _ := strings.Cut(words[len(words)-1-strings.Count(command, "FEEDBACK")], "/")
	switch verb := task.Event(words[2]); {
	case verb == "wait", verb == task.Resume && name == "":
	case verb == "run":
		for _, d := range t.Deliverables {
			if d.Can(task.Launch) {
				err = t.Apply(d, task.Launch)
			}
		}
	case verb == task.Resume:
		err = t.Apply(t.Get(name), verb)
	default:
		err = t.Judge(t.Get(name), task.Verdict{Event: verb})
	}
	for t.Advance(everything); err == nil && t.Any(task.Queued, task.Running); t.Advance(everything) {
		d := t.Deliverables[slices.IndexFunc(t.Deliverables, func(d *task.Deliverable) bool { return d.In(task.Queued, task.Running) })]
		if d.State == task.Queued {
			err = t.Apply(d, task.Start)
		} else {
			err = finish(t, d, 0)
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
	rapid.Check(t, func(t *rapid.T) {
		subject := anyTask(t)
		for range rapid.IntRange(0, 60).Draw(t, "steps") {
			step(t, subject)
			for _, d := range subject.Deliverables {
				if d.Open() && (!d.Can(task.Cancel) || standing.Of(subject, d).Next == "") {
					t.Fatalf("%s is %s, with no way out", d.Name, d.State)
				}
			}
		}
		for range 10 * len(subject.Deliverables) {
			i := slices.IndexFunc(subject.Deliverables, (*task.Deliverable).Open)
			if i < 0 {
				return
			}
			advice := standing.Of(subject, subject.Deliverables[i]).Next
			if err := obey(subject, advice); err != nil {
				t.Fatalf("%s: %v", advice, err)
			}
		}
		t.Fatalf("the advice goes in circles: %v", standing.All(subject))
	})
}

func step(t *rapid.T, subject *task.Task) {
	d := rapid.SampledFrom(subject.Deliverables).Draw(t, "deliverable")
	var err error
	switch {
	case d.State == task.Running:
		err = endings[rapid.SampledFrom(slices.Sorted(maps.Keys(endings))).Draw(t, "ending")](subject, d)
	case d.State == task.Queued && rapid.IntRange(0, 3).Draw(t, "slot") > 0:
		err = subject.Apply(d, task.Start)
	default:
		commands := []task.Event{task.Launch, task.Launch, task.Rework, task.Rework, task.Resume, task.Halt, task.Reject, task.Accept, task.Done, task.Cancel}
		switch e, before := rapid.SampledFrom(commands).Draw(t, "command"), d.State; {
		case !d.Can(e):
			if subject.Apply(d, e) == nil || d.State != before {
				t.Fatalf("%s happened to what is %s", e, before)
			}
		case e == task.Launch, e == task.Resume, e == task.Halt:
			err = subject.Apply(d, e)
		default:
			err = subject.Judge(d, task.Verdict{Event: e})
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	subject.Advance(everything)
}

func everything(string) bool { return true }
