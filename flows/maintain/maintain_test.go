package maintain_test

import (
	"os"
	"slices"
	"testing"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/maintain"
	"git-dst/flows/task"
	"git-dst/flows/task/tasktest"
	"git-dst/gitstate/ledger"
)

func ready(p *tasktest.Project) *task.Task {
	return p.Ready(tasktest.Result{Wrote: tasktest.Files{"a": "a\n"}})
}

func resultOf(t *task.Task) string { return task.Path(t.ID, "main", 1) }

func stored(p *tasktest.Project, t *task.Task) bool {
	refs, err := p.Repo.Clone.Refs(p.Context(), task.ResultRefs)
	p.Must(err)
	return slices.Contains(refs, task.ResultRefs+resultOf(t))
}

func TestOnlyTheResultsOfTasksThatClosedLongAgoExpire(t *testing.T) {
	p := tasktest.New(t, "")
	open, recent, old := ready(p), ready(p), ready(p)
	for closed, days := range map[*task.Task]int{recent: 29, old: 31} {
		p.Change(closed, func(_ *ledger.Tx, t *task.Task) {
			p.Must(t.Judge(t.Deliverables[0], task.Verdict{Event: task.Cancel}))
		})
		p.Change(closed, func(_ *ledger.Tx, t *task.Task) { t.Closed = time.Now().AddDate(0, 0, -days) })
	}
	for _, dryRun := range []bool{true, false} {
		c, err := maintain.Collect(t.Context(), p.Repo, maintain.Options{DryRun: dryRun})
		p.Must(err)
		if !slices.Equal(c.Expired, []string{resultOf(old)}) || stored(p, old) != dryRun || !stored(p, recent) || !stored(p, open) {
			t.Errorf("dry run %t: %q expired; stored are old %t, recent %t, open %t", dryRun, c.Expired, stored(p, old), stored(p, recent), stored(p, open))
		}
	}
}

func TestRemovingAResultCancelsItsDeliverable(t *testing.T) {
	p := tasktest.New(t, "")
	named, other := ready(p), ready(p)
	for _, c := range []struct {
		dryRun bool
		want   task.State
	}{{true, task.Ready}, {false, task.Cancelled}} {
		removed, err := maintain.Remove(t.Context(), p.Repo, []string{string(named.ID)}, c.dryRun)
		p.Must(err)
		if state := p.Current(named).Deliverables[0].State; state != c.want || stored(p, named) != c.dryRun || len(removed.Cancelled) != 1 {
			t.Errorf("dry run %t: it is %s, stored %t, and reported as %+v", c.dryRun, state, stored(p, named), removed)
		}
	}
	if !stored(p, other) {
		t.Error("another task's result went too")
	}
}

func TestWhatIsQueuedMustBeCancelledFirst(t *testing.T) {
	p := tasktest.New(t, "")
	queued := ready(p)
	p.Change(queued, func(_ *ledger.Tx, t *task.Task) { t.Deliverables[0].State = task.Queued })
	_, err := maintain.Remove(t.Context(), p.Repo, []string{string(queued.ID)}, false)
	if actions := fault.ActionsOf(err); len(actions) != 1 || actions[0].Verb != next.Cancel || !stored(p, queued) {
		t.Errorf("got %v with %+v", err, actions)
	}
}

func TestOpenWorkOfADeletedCheckoutGoesOnlyWhenNamed(t *testing.T) {
	p := tasktest.New(t, "")
	open, id := ready(p), p.Repo.ID()
	p.Must(os.RemoveAll(p.Repo.Project.Root))

	c, err := maintain.RemoveGone(t.Context(), nil, false)
	p.Must(err)
	if len(c.Removed) != 0 || len(c.Kept) != 1 || !slices.Equal(c.Kept[0].Open, []string{string(open.ID) + "/main"}) {
		t.Fatalf("unnamed: %+v", c)
	}
	c, err = maintain.RemoveGone(t.Context(), []string{id}, false)
	p.Must(err)
	if _, err := os.Stat(p.Repo.Dir); len(c.Removed) != 1 || err == nil {
		t.Errorf("named: %+v, and its directory gives %v", c, err)
	}
}
