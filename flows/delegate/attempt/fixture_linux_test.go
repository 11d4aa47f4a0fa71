package attempt_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"git-dst/flows/delegate/attempt"
	"git-dst/flows/delegate/delegatetest"
	"git-dst/flows/delegate/supervisor"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
	"git-dst/isolate/relay"
)

func TestMain(m *testing.M) {
	supervisor.SandboxMain()
	os.Exit(m.Run())
}

// fixture is a task whose attempts the test runs one at a time, as their attempt.Supervisor.
type fixture struct {
	*delegatetest.Project
	t       *testing.T
	repo    *repo.Repo
	id      task.ID
	notices []string

	beforeUpdate func() error // optional; an error keeps the ledger from being written
}

func newFixture(t *testing.T, setup string) *fixture {
	return &fixture{Project: delegatetest.New(t, setup), t: t}
}

func (f *fixture) Update(change func(*ledger.Tx, *task.Task) error) error {
	if f.beforeUpdate != nil {
		if err := f.beforeUpdate(); err != nil {
			return err
		}
	}
	_, err := store.Update(f.repo.Ledger, f.id, change)
	return err
}

func (f *fixture) Budget(limit relay.Limit) (*relay.Budget, error) {
	return relay.NewBudget("task", limit, relay.Spend{}), nil
}

func (f *fixture) Pacer(_ string, concurrency int) *relay.Pacer {
	return relay.NewPacer(filepath.Join(f.t.TempDir(), "pause"), concurrency)
}

func (f *fixture) Notify(text string, _ ...next.Action) { f.notices = append(f.notices, text) }

// plan launches a plan whose deliverable "main" has that brief and those fields.
func (f *fixture) plan(brief string, fields ...string) {
	f.id = f.Launch(delegatetest.Deliverable("main", brief, fields...)).ID
}

// change applies a function to one deliverable in the ledger.
func (f *fixture) change(name string, apply func(*task.Task, *task.Deliverable) error) *task.Task {
	f.t.Helper()
	f.repo = f.Open()
	t, err := store.Update(f.repo.Ledger, f.id, func(tx *ledger.Tx, t *task.Task) error {
		tx.Say("test")
		return apply(t, t.Get(name))
	})
	f.Must(err)
	return t
}

// start puts a deliverable in the state running, with a new attempt.
func (f *fixture) start(name string) *task.Task {
	f.t.Helper()
	return f.change(name, func(t *task.Task, d *task.Deliverable) error {
		t.Advance(func(other string) bool { return other == name })
		return t.StartAt(d, time.Now())
	})
}

func (f *fixture) try(ctx context.Context, name string) error {
	f.t.Helper()
	t := f.start(name)
	group := attempt.NewGroup(ctx, f.repo, f)
	defer group.Close()
	return group.Run(ctx, t, t.Get(name))
}

// run makes an attempt, which must leave the deliverable in the given state, and returns it.
func (f *fixture) run(name string, want task.State) *task.Attempt {
	f.t.Helper()
	f.Must(f.try(f.t.Context(), name))
	return f.last(name, want)
}

func (f *fixture) last(name string, want task.State) *task.Attempt {
	f.t.Helper()
	d := f.Task(f.id).Get(name)
	if d.State != want {
		f.t.Fatalf("%s is %s, want %s; its failure is %+v", name, d.State, want, d.Last().Failure)
	}
	return d.Last()
}

func (f *fixture) rework(feedback string, want task.State) *task.Attempt {
	f.t.Helper()
	f.change("main", func(t *task.Task, d *task.Deliverable) error {
		d.Feedback = "Again\n" + feedback
		return t.Judge(d, task.Verdict{Event: task.Rework, Reason: d.Feedback})
	})
	return f.run("main", want)
}

func (f *fixture) log(name string, a *task.Attempt, file string) string {
	f.t.Helper()
	data, err := transcript.Stored(f.Open(), task.Path(f.id, name, a.N), file)
	f.Must(err)
	return string(data)
}

// sent reports whether any request to the provider had that text.
func (f *fixture) sent(text string) bool {
	for _, request := range f.Provider.Requests() {
		if strings.Contains(string(request.Body), text) {
			return true
		}
	}
	return false
}

// wantFailure checks a failure's kind and stage, and the verbs of its next actions.
func wantFailure(t *testing.T, got *task.Failure, kind fault.Kind, stage task.Stage, verbs ...next.Verb) {
	t.Helper()
	if got == nil {
		t.Fatal("there is no failure")
	}
	var gotVerbs []next.Verb
	for _, action := range got.Actions {
		if action.Verb != "" {
			gotVerbs = append(gotVerbs, action.Verb)
		}
	}
	if got.Kind != kind || got.Stage != stage || !slices.Equal(gotVerbs, verbs) {
		t.Errorf("the failure is %+v, want kind %s in %s, then %v", got, kind, stage, verbs)
	}
	if strings.Contains(got.Problem, "git dst") {
		t.Errorf("the problem spells a command: %s", got.Problem)
	}
}
