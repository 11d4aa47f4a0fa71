package intake_test

import (
	"strings"
	"testing"

	"git-dst/flows/delegate/delegatetest"
	"git-dst/flows/delegate/intake"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
)

var deliverable = delegatetest.Deliverable

// wantRefusal checks that an error is of a kind and says something.
func wantRefusal(t *testing.T, err error, kind fault.Kind, says string) {
	t.Helper()
	if err == nil || fault.KindOf(err) != kind || !strings.Contains(err.Error(), says) {
		t.Fatalf("got %v, want an error of kind %s that says %q", err, kind, says)
	}
}

func TestAPlanMayGrowButNotChangeWhatHasStarted(t *testing.T) {
	p := delegatetest.New(t, "touch a")
	first := p.Launch(deliverable("one", "First"))
	if again := p.Launch(deliverable("one", "First")); again.ID != first.ID {
		t.Errorf("the same plan made a second task")
	}
	_, err := store.Update(p.Open().Ledger, first.ID, func(tx *ledger.Tx, t *task.Task) error {
		tx.Say("queued")
		t.Advance(func(string) bool { return true })
		return nil
	})
	p.Must(err)
	revise := func(toml string) (*task.Task, error) {
		sub := p.Submission(toml)
		sub.Revises = first.ID
		return intake.Register(t.Context(), p.Open(), sub)
	}
	_, err = revise(deliverable("one", "Another brief"))
	wantRefusal(t, err, fault.BadInput, "brief cannot change")
	_, err = revise(deliverable("two", "Second"))
	wantRefusal(t, err, fault.BadInput, "cannot be removed")
	grown, err := revise(deliverable("one", "First") + deliverable("two", "Second"))
	p.Must(err)
	if grown.ID != first.ID || grown.Get("two").State != task.Waiting {
		t.Errorf("the task is %+v", grown)
	}
}

func TestAPlanCannotWidenAccess(t *testing.T) {
	p := delegatetest.New(t, "echo '*.log' >.gitignore")
	p.Shell("touch a.log")
	_, err := intake.Register(t.Context(), p.Open(), p.Submission(deliverable("main", "", "include = ['a.log']")))
	wantRefusal(t, err, fault.BadInput, "ignored or withheld")

	sub := p.Submission(deliverable("main", ""))
	sub.Grants.Flags = settings.Flags{"access": string(settings.ReadOnly)}
	_, err = intake.Register(t.Context(), p.Open(), sub)
	wantRefusal(t, err, fault.Setup, "workers are read-only")
}

func TestTwoOpenTasksCannotWriteInOnePlace(t *testing.T) {
	p := delegatetest.New(t, "touch a")
	open := p.Launch(deliverable("main", "First"))
	_, err := intake.Register(t.Context(), p.Open(), p.Submission(deliverable("main", "Second")))
	wantRefusal(t, err, fault.BadInput, "overlaps the scope of "+string(open.ID))
}

func TestAStagedPlanStartsOnlyAsTheUserReadIt(t *testing.T) {
	p := delegatetest.New(t, "touch a")
	staged, r := p.Launch("approval = true\n"+deliverable("main", "")), p.Open()

	_, err := intake.Launch(t.Context(), r, task.Selection{Task: staged}, task.Grants{})
	wantRefusal(t, err, fault.Conflict, "waits for the user's approval")
	if actions := fault.ActionsOf(err); len(actions) != 2 || actions[1].Verb != next.Approve {
		t.Errorf("the actions are %+v", actions)
	}
	_, err = intake.Approve(t.Context(), r, staged, "0000000", task.Grants{})
	wantRefusal(t, err, fault.Conflict, "has changed since")
	approved, err := intake.Approve(t.Context(), r, staged, staged.Revision(), task.Grants{})
	p.Must(err)
	if approved.Staged() || approved.Get("main").State != task.Waiting {
		t.Errorf("the task is %+v", approved)
	}
}
