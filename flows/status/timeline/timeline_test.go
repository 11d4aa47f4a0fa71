package timeline_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"git-dst/flows/status/timeline"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/flows/task/store"
	"git-dst/gitstate/clone"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
	"git-dst/isolate/relay"
	"git-dst/routing/money"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// closeTasks returns a ledger with n rejected tasks, closed in one transaction.
func closeTasks(t *testing.T, n int, attempts ...*task.Attempt) (*ledger.Ledger, []task.ID) {
	t.Helper()
	c := clone.Open(filepath.Join(t.TempDir(), "clone.git"), object.SHA1)
	t.Cleanup(func() { _ = c.Close() })
	if err := c.Create(); err != nil {
		t.Fatal(err)
	}
	var ids []task.ID
	err := c.Ledger.Update(func(tx *ledger.Tx) error {
		for i := range n {
			d := &task.Deliverable{Name: plan.Main, State: task.Rejected, Attempts: attempts}
			one := &task.Task{Title: fmt.Sprintf("Fix Parser 解析 no.%d.", i), Deliverables: []*task.Deliverable{d}}
			if err := store.Create(tx, one); err != nil {
				return err
			}
			ids = append(ids, one.ID)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return c.Ledger, ids
}

func move(l *ledger.Ledger, id task.ID, state task.State, more ...*task.Attempt) {
	must(store.Update(l, id, func(_ *ledger.Tx, t *task.Task) error {
		d := t.Deliverables[0]
		d.State, d.Attempts = state, append(d.Attempts, more...)
		return nil
	}))
}

// everyPage returns what a search finds, oldest first.
func everyPage(l *ledger.Ledger, search string) (ids []task.ID) {
	for older := 0; ; {
		page := must(timeline.Closed(must(l.Read()), search, older))
		for _, t := range page.Tasks {
			ids = slices.Insert(ids, 0, t.ID)
		}
		if older = page.Older; older == 0 {
			return ids
		}
	}
}

func TestPagesListEachTaskOnceInOrder(t *testing.T) {
	for _, n := range []int{0, 1, timeline.PageSize, 64, 65, 130} {
		l, ids := closeTasks(t, n)
		if got := everyPage(l, ""); !slices.Equal(got, ids) {
			t.Errorf("of %d tasks, got %v, want %v", n, got, ids)
		}
		if first := must(timeline.Closed(must(l.Read()), "", 0)); len(first.Tasks) != min(n, timeline.PageSize) || (first.Older != 0) != (n > timeline.PageSize) {
			t.Errorf("of %d tasks, the first page has %d and leads to %d", n, len(first.Tasks), first.Older)
		}
	}
}

func TestSearch(t *testing.T) {
	l, ids := closeTasks(t, 70)
	for search, want := range map[string][]task.ID{
		"  NO.3.  parser ": ids[3:4], "解析": ids, string(ids[69]): ids[69:], "parser lexer": nil,
	} {
		if got := everyPage(l, search); !slices.Equal(got, want) {
			t.Errorf("search %q found %v, want %v", search, got, want)
		}
	}
}

func TestReopenedTaskLeavesAndReturnsAsNewest(t *testing.T) {
	l, ids := closeTasks(t, 3)
	move(l, ids[0], task.Waiting)
	if got := everyPage(l, ""); !slices.Equal(got, ids[1:]) {
		t.Errorf("reopened: got %v, want %v", got, ids[1:])
	}
	move(l, ids[0], task.Cancelled)
	if got, want := everyPage(l, ""), append(ids[1:], ids[0]); !slices.Equal(got, want) {
		t.Errorf("closed again: got %v, want %v", got, want)
	}
}

func TestSpendingCountsEachAttemptOnceOnItsLocalDay(t *testing.T) {
	now := time.Now().In(time.FixedZone("Kathmandu", (5*60+45)*60))
	midnight := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	attempt := func(after time.Duration, cost money.Amount) *task.Attempt {
		return &task.Attempt{Started: midnight.Add(after).UTC(), Spend: relay.Spend{Cost: cost, Requests: 1, Unpriced: cost == 0}}
	}
	l, ids := closeTasks(t, 2, attempt(-100*time.Hour, 7000), attempt(-30*time.Hour, 0), attempt(-time.Second, 10), attempt(0, 200))
	for _, state := range []task.State{task.Waiting, task.Rejected} {
		if state == task.Waiting {
			move(l, ids[0], state, attempt(time.Second, 3))
		} else {
			move(l, ids[0], state)
		}
		days := must(timeline.Spending(must(l.Read()), now, 3))
		want := []task.Charge{{At: midnight.AddDate(0, 0, -2), Unpriced: true}, {At: midnight.AddDate(0, 0, -1), Cost: 20}, {At: midnight, Cost: 403}}
		if !slices.Equal(days, want) {
			t.Errorf("while %s: got %v, want %v", state, days, want)
		}
	}
}
