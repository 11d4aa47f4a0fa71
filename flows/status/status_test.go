package status_test

import (
	"slices"
	"testing"

	"git-dst/flows/fault"
	"git-dst/flows/status"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/flows/task/tasktest"
	"git-dst/gitstate/clone"
	"git-dst/gitstate/ledger"
	"git-dst/routing"
)

func inState(name string, state task.State, last task.Attempt, needs ...string) *task.Deliverable {
	last.N, last.Result = 1, "result"
	return &task.Deliverable{
		Name: name, State: state, Executor: routing.Worker, Attempts: []*task.Attempt{&last},
		Plan: plan.Deliverable{ID: name, Kind: routing.Implementation, Needs: needs},
	}
}

func TestWhatIsMostWorthDoing(t *testing.T) {
	type all = []*task.Deliverable
	var (
		good    = task.Attempt{Stat: clone.Stat{Files: 1}}
		checked = task.Attempt{Checks: &task.Checks{Runs: []task.CheckRun{{Exit: 1}}}}
		failed  = task.Attempt{Failure: &task.Failure{Kind: fault.Worker}}
		ignored = task.Attempt{IgnoredFiles: task.IgnoredFiles{IgnoredCount: 1, IgnoredTree: "tree"}}
		onA     = task.Attempt{Baseline: task.Baseline{Needs: map[string]int{"a": 2}}}
	)
	for _, c := range []struct {
		name         string
		deliverables all
		next         string
		trouble      fault.Kind
	}{
		{"all is ready", all{inState("a", task.Ready, good), inState("b", task.Ready, good)}, "accept T", ""},
		{"some still runs", all{inState("a", task.Ready, good), inState("b", task.Running, good)}, "wait T", ""},
		{"a decision comes before waiting", all{inState("a", task.Running, good), inState("b", task.Ready, checked)}, `rework T/b "FEEDBACK"`, fault.Unverified},
		{"one failed", all{inState("a", task.Ready, good), inState("b", task.Failed, failed)}, "rework T/b", fault.Worker},
		{"several failed", all{inState("a", task.Failed, failed), inState("b", task.Failed, failed)}, "rework T", fault.Worker},
		{"several are stale", all{inState("a", task.Ready, good), inState("b", task.Ready, onA, "a"), inState("c", task.Ready, onA, "a")}, "rework T", ""},
		{"the stale must wait for their need", all{inState("a", task.Failed, failed), inState("b", task.Ready, onA, "a")}, "rework T/a", fault.Worker},
		{"halted", all{inState("a", task.Halted, good), inState("b", task.Halted, good)}, "resume T", fault.Interrupted},
		{"outside the scope", all{inState("a", task.Ready, task.Attempt{OutOfScope: 1})}, "show T/a", ""},
		{"only ignored files", all{inState("a", task.Ready, good), inState("b", task.Ready, ignored)}, "accept --allow . T/b", ""},
		{"blocked for good", all{inState("a", task.Cancelled, good), inState("b", task.Waiting, good, "a")}, "cancel T/b", ""},
	} {
		got := status.Describe(&task.Task{ID: "T", Deliverables: c.deliverables})
		if want := "git dst " + c.next; got.Next != want || got.Actions[0].Command() != want || got.Trouble() != c.trouble {
			t.Errorf("%s: next is %q and the trouble %q; want %q and %q", c.name, got.Next, got.Trouble(), want, c.trouble)
		}
	}
}

func TestDetailsOfAResult(t *testing.T) {
	p := tasktest.New(t, "mkdir src; echo old >src/edited; echo gone >src/deleted")
	one := p.Plan(plan.Deliverable{ID: plan.Main, Scope: plan.List{"src"}})
	p.Finish(one, plan.Main, tasktest.Result{
		Wrote: tasktest.Files{"src/edited": "new\n", "src/deleted": "", "added": "a\nb\n"}, Ignored: tasktest.Files{"src/a.log": "log\n"},
	})
	details, err := status.Details(p.Repo, task.Selection{Task: one})
	p.Must(err)
	got := details[0]
	if want := []status.File{{Path: "added", Change: "added", OutOfScope: true}, {Path: "src/deleted", Change: "deleted"}, {Path: "src/edited", Change: "modified"}}; !slices.Equal(got.Files, want) {
		t.Errorf("the files are %v, want %v", got.Files, want)
	}
	if want := []string{"ready", "3 files +3 -2", "unchecked", "1 ignored file kept"}; !slices.Equal(got.Facts(), want) {
		t.Errorf("the facts are %q, want %q", got.Facts(), want)
	}
	if !slices.Equal(got.IgnoredPaths, []string{"src/a.log"}) {
		t.Errorf("the ignored files are %q", got.IgnoredPaths)
	}
}

func TestTheListFallsBackToTheLatestTask(t *testing.T) {
	p := tasktest.New(t, "")
	first, second := p.Plan(plan.Deliverable{ID: "a"}), p.Plan(plan.Deliverable{ID: "b"})
	lists := func(all bool, want ...task.ID) {
		t.Helper()
		list, err := status.List(p.Repo, all)
		p.Must(err)
		if !slices.EqualFunc(list, want, func(got status.Task, id task.ID) bool { return got.ID == id }) {
			t.Errorf("got %+v, want %v", list, want)
		}
	}
	cancel := func(_ *ledger.Tx, t *task.Task) { p.Must(t.Judge(t.Deliverables[0], task.Verdict{Event: task.Cancel})) }
	p.Change(second, cancel)
	lists(false, first.ID)
	p.Change(first, cancel)
	lists(false, second.ID)
	lists(true, first.ID, second.ID)
}
