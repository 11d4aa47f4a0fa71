package team_test

import (
	"os"
	"strings"
	"testing"

	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/flows/task/tasktest"
	"git-dst/flows/team"
	"git-dst/gitstate/ledger"
	"git-dst/isolate/sandbox"
	"git-dst/isolate/worker"
	"git-dst/routing"
)

func TestMain(m *testing.M) {
	sandbox.Main(worker.Serve)
	os.Exit(m.Run())
}

// staged returns a task whose plan waits for approval.
func staged(p *tasktest.Project) *task.Task {
	t := p.Plan(plan.Deliverable{ID: "parser", Scope: plan.List{"src"}}, plan.Deliverable{ID: "docs", Scope: plan.List{"docs"}, Executor: routing.Coordinator})
	p.Change(t, func(_ *ledger.Tx, t *task.Task) { t.Approval = &task.Approval{} })
	return t
}

// editing is an editor that passes the draft through change.
func editing(change func(draft string) string) func(editor, file string) error {
	return func(_, file string) error {
		draft, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		return os.WriteFile(file, []byte(change(string(draft))), 0o600)
	}
}

func TestAProposalSaysWhoWouldDoWhat(t *testing.T) {
	p := tasktest.New(t, "")
	proposal, err := team.Read(t.Context(), p.Repo, staged(p))
	p.Must(err)
	if m := proposal.Members; len(m) != 2 || m[0].Model == "" || m[0].Problem != "" || m[1] != (team.Member{}) {
		t.Errorf("the members are %+v", m)
	}
	if !proposal.NeedsAccess || proposal.Revisable {
		t.Errorf("the proposal is %+v", proposal)
	}
}

func TestARefusedDraftIsKeptForTheNextEdit(t *testing.T) {
	t.Setenv("GIT_EDITOR", "an-editor")
	p := tasktest.New(t, "")
	one := staged(p)
	const mistake = "no_such_field = 1\n"
	_, err := team.Edit(t.Context(), p.Repo, one, editing(func(draft string) string { return mistake + strings.Replace(draft, "Do parser", "Do better", 1) }))
	if err == nil || p.Current(one).Revision() != one.Revision() {
		t.Fatalf("the plan changed, or the error is %v", err)
	}
	edited, err := team.Edit(t.Context(), p.Repo, one, editing(func(draft string) string {
		if _, reason, _ := strings.Cut(draft, "# This draft was refused"); !strings.Contains(reason, "no_such_field") {
			t.Errorf("the draft does not say why it was refused:\n%s", draft)
		}
		return strings.TrimPrefix(draft, mistake)
	}))
	p.Must(err)
	if brief := edited.Get("parser").Plan.Brief; brief != "Do better" || !edited.Staged() {
		t.Errorf("the brief is %q, and staged is %t", brief, edited.Staged())
	}
}

func TestOnlyTheRevisionThatWasReadIsDiscarded(t *testing.T) {
	p := tasktest.New(t, "")
	one := staged(p)
	if _, err := team.Discard(t.Context(), p.Repo, one, "0123456789abcdef"); err == nil || !p.Current(one).Staged() {
		t.Fatalf("another revision was discarded, or the error is %v", err)
	}
	discarded, err := team.Discard(t.Context(), p.Repo, one, one.Revision())
	p.Must(err)
	if discarded.Closed.IsZero() || discarded.Get("parser").State != task.Cancelled {
		t.Errorf("it is %s, and closed at %v", discarded.Get("parser").State, discarded.Closed)
	}
}
