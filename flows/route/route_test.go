package route

import (
	"fmt"
	"path/filepath"
	"testing"

	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/flows/task/routingstore"
	"git-dst/flows/task/store"
	"git-dst/gitstate/clone"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
	"git-dst/isolate/provider"
	"git-dst/isolate/relay"
	"git-dst/routing"
)

func newClone(t *testing.T) *clone.Clone {
	c := clone.Open(filepath.Join(t.TempDir(), "clone.git"), object.SHA1)
	t.Cleanup(func() { c.Close() })
	must(t, c.Create())
	return c
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestCardsReadLittleOfALargeTree(t *testing.T) {
	c := newClone(t)
	blob, err := c.Objects.Write(object.BlobKind, nil)
	must(t, err)
	file := object.Entry{Mode: object.Regular, ID: blob}
	files := object.Edits{"pkg/d99/notes.md": file}
	for i := range 1000 {
		files[fmt.Sprintf("pkg/d%02d/f%d.go", i/10, i%10)] = file
	}
	tree, err := object.Edit(c.Objects, "", files)
	must(t, err)
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	s, err := settings.Load(settings.Sources{})
	must(t, err)

	for _, tt := range []struct {
		scope    plan.List
		executor routing.Executor
		want     string // files read, domain, localization, size
	}{
		{plan.List{"."}, routing.Auto, "100 go unknown large"},
		{plan.List{"pkg/d01", "pkg/d01/f1.go", "pkg/d01/"}, routing.Auto, "10 go partial medium"},
		{plan.List{"pkg/d01/f1.go", "new.go"}, routing.Worker, "1 go known small"},
		{plan.List{"*.md"}, routing.Auto, "1 documentation partial small"},
		{plan.List{"*.md"}, routing.Worker, "0 unknown partial unknown"},
		{plan.List{"pkg/new/cache/"}, routing.Auto, "0 go partial small"},
		{plan.List{"cache/"}, routing.Auto, "0 go partial small"},
		{nil, routing.Auto, "0 unknown unknown unknown"},
	} {
		planned := plan.Deliverable{Kind: routing.Implementation, Scope: tt.scope, Executor: tt.executor}
		l, err := list(object.NewFinder(c.Objects, tree), planned)
		must(t, err)
		card := l.card(planned, s)
		if got := fmt.Sprint(len(l.files), " ", card.Domain, " ", card.Localization, " ", card.ScopeSize); got != tt.want {
			t.Errorf("%v for %s: %s, want %s", tt.scope, tt.executor, got, tt.want)
		}
	}
}

func TestStatsCountATaskOnceInBothSpends(t *testing.T) {
	r := &repo.Repo{Ledger: newClone(t).Ledger}
	attempt := &task.Attempt{N: 1, Spend: relay.Spend{Requests: 1, Cost: 70, Usage: provider.Usage{Input: 500}}}
	closed := &task.Task{Deliverables: []*task.Deliverable{{Name: "a", State: task.Cancelled, Attempts: []*task.Attempt{attempt}}}}
	must(t, r.Ledger.Update(func(tx *ledger.Tx) error { return store.Create(tx, closed) }))
	for range 2 {
		_, err := store.Update(r.Ledger, closed.ID, func(_ *ledger.Tx, t *task.Task) error {
			t.Coordinator.Output += 100
			return nil
		})
		must(t, err)
	}
	stats, err := ReadStats(r)
	must(t, err)
	if want := (routingstore.Spend{Tasks: 1, CoordinatorTokens: 200, WorkerTokens: 500, WorkerCost: 70}); stats.Metered != want {
		t.Errorf("metered %+v, want %+v", stats.Metered, want)
	}
}
