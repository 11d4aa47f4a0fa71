package store_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"git-dst/flows/fault"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/flows/task/tasktest"
	"git-dst/gitstate/ledger"
)

func snapshot(p *tasktest.Project) *ledger.Snapshot {
	p.Helper()
	s, err := p.Repo.Ledger.Read()
	p.Must(err)
	return s
}

func create(p *tasktest.Project, id task.ID, names ...string) {
	t := &task.Task{ID: id}
	for _, name := range names {
		t.Deliverables = append(t.Deliverables, &task.Deliverable{Name: name, State: task.Planned, Attempts: []*task.Attempt{{N: 1}}})
	}
	p.Must(p.Repo.Ledger.Update(func(tx *ledger.Tx) error { return store.Create(tx, t) }))
}

func TestResolve(t *testing.T) {
	p := tasktest.New(t, "")
	create(p, "abcd0001", "both", "first")
	create(p, "abcd0002", "both", "second")
	for names, want := range map[string]string{
		"":                    "abcd0002 [] 0",
		"ABCD0001":            "abcd0001 [] 0",
		"first abcd0001/both": "abcd0001 [first both] 0",
		"first abcd0001":      "abcd0001 [] 0",
		"second/1":            "abcd0002 [second] 1",
		"abcd":                "abcd could be in abcd0001, abcd0002.\nGive the task's whole ID",
		"both":                "both could be in abcd0001, abcd0002.\nGive the task's whole ID",
		"first second":        "abcd0001 and abcd0002 are different tasks.\nGive one task at a time",
		"abcd0001/second":     "abcd0001 has no deliverable \"second\".\nRun 'git dst status abcd0001' to list them",
		"abcd0001/first/2":    "abcd0001/first has no attempt \"2\".\nRun 'git dst show abcd0001/first' to list them",
		"ffff":                "no task \"ffff\" in this project.\nRun 'git dst status --all' to list them",
	} {
		sel, err := store.Resolve(snapshot(p), "", strings.Fields(names)...)
		var got string
		if err != nil {
			got = fault.ReportOf(err).Message
		} else {
			got = fmt.Sprintf("%s %v %d", sel.Task.ID, sel.Names, sel.Attempt)
		}
		if got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", names, got, want)
		}
	}
	for _, names := range [][]string{nil, {"first/1"}} {
		if _, err := store.ResolveToChange(snapshot(p), "", names...); err == nil {
			t.Errorf("%q is enough for a command that cannot be taken back", names)
		}
	}
}

func TestAVerdictClosesATaskAndUndoingItReopensIt(t *testing.T) {
	p := tasktest.New(t, "")
	one := p.Ready(tasktest.Result{Wrote: tasktest.Files{"a": "a\n"}})
	expect := func(closed bool) {
		t.Helper()
		open, err := store.Open(snapshot(p))
		p.Must(err)
		shut, err := store.Closed(snapshot(p))
		p.Must(err)
		if len(open)+len(shut) != 1 || (len(shut) == 1) != closed || one.Closed.IsZero() == closed {
			t.Errorf("%d tasks are open and %d closed; it closed at %v", len(open), len(shut), one.Closed)
		}
		unaccepted, err := store.Unaccepted(snapshot(p))
		p.Must(err)
		if len(unaccepted) != 1 || unaccepted[0].TurnedDown != closed {
			t.Errorf("what is not accepted is %+v", unaccepted)
		}
	}
	p.Change(one, func(_ *ledger.Tx, t *task.Task) { p.Must(t.Judge(t.Deliverables[0], task.Verdict{Event: task.Reject})) })
	expect(true)
	p.Change(one, func(_ *ledger.Tx, t *task.Task) { p.Must(t.Restore(t.Deliverables[0])) })
	expect(false)
}

func TestADamagedRecordHidesNoOtherAndCanBeForgotten(t *testing.T) {
	p := tasktest.New(t, "")
	create(p, "aaaaaaaa", "a")
	create(p, "bbbbbbbb", "b")
	p.Must(p.Repo.Ledger.Update(func(tx *ledger.Tx) error {
		tx.Put("open/aaaaaaaa/task.json", []byte(`{"id": "aaaaaaaa", "deliverables": [null]}`))
		return nil
	}))
	open, err := store.Open(snapshot(p))
	if len(open) != 1 || !errors.Is(err, ledger.ErrDamaged) || fault.ActionsOf(err)[0].Command() != "git dst gc aaaaaaaa" {
		t.Fatalf("%d tasks are open, and the error is %v", len(open), err)
	}
	for id, want := range map[task.ID]bool{"aaaaaaaa": true, "bbbbbbbb": false} {
		if forgotten, err := store.Forget(p.Repo.Ledger, id); forgotten != want || err != nil {
			t.Errorf("%s: forgotten is %t, and the error %v", id, forgotten, err)
		}
	}
	if open, err := store.Open(snapshot(p)); len(open) != 1 || err != nil {
		t.Errorf("%d tasks are open, and the error is %v", len(open), err)
	}
}
