package commit_test

import (
	"path/filepath"
	"strings"
	"testing"

	"git-dst/flows/fault"
	"git-dst/flows/provenance/commit"
	"git-dst/flows/provenance/githooks"
	"git-dst/flows/provenance/provenancetest"
	"git-dst/flows/provenance/receipt"
	"git-dst/flows/repo"
	"git-dst/flows/task/tasktest"
)

func TestTheHooksCarryAReceiptFromAcceptToTheCommit(t *testing.T) {
	const ref = "0000000a/main"
	p := tasktest.New(t, "")
	record := provenancetest.Accept(p, ref, "seq -f 'line number %g' 3 >a.txt", receipt.Passed)
	t.Setenv("GIT_EDITOR", ":")
	hook := func(name githooks.Name, args ...string) {
		t.Helper()
		if warning, err := commit.Answer(t.Context(), commit.Call{Name: name, Dir: p.Repo.Project.Root, Args: args}); warning != "" || err != nil {
			t.Fatalf("%s: %q, %v", name, warning, err)
		}
	}
	awaits := func() bool {
		s, err := p.Repo.Ledger.Read()
		p.Must(err)
		awaits, err := commit.Awaits(s, ref)
		p.Must(err)
		return awaits
	}

	p.Sh("echo Add >.git/message")
	hook(githooks.PrepareCommitMsg, filepath.Join(p.Repo.Project.GitDir, "message"))
	if got, want := p.Read(".git/message"), "Add\n\n"+record.Trailer().String()+"\n"; got != want || !awaits() {
		t.Errorf("the message is %q, want %q; the receipt awaits a commit: %v", got, want, awaits())
	}
	p.Sh("git commit -qF .git/message")
	hook(githooks.PostCommit)
	if note := p.Sh("git notes --ref=dst show"); note != record.Line || awaits() {
		t.Errorf("the note is %q; the receipt still awaits a commit: %v", note, awaits())
	}
}

func TestAnUnreviewedResultStopsAnAgentAndWarnsAPerson(t *testing.T) {
	p := tasktest.New(t, "")
	task := p.Ready(tasktest.Result{Wrote: tasktest.Files{"a.txt": "the first line\nthe second line\n"}})
	p.Sh(`printf 'the first line\nthe second line\n' >a.txt; git add a.txt`)
	call := commit.Call{Name: githooks.PreCommit, Dir: p.Repo.Project.Root}
	objection := "What is staged in a.txt is from " + string(task.ID) + "/main, which nobody has reviewed. "

	if warning, err := commit.Answer(t.Context(), call); err != nil || !strings.HasPrefix(warning, objection+"To give this commit its receipt") {
		t.Errorf("a person gets %q, %v", warning, err)
	}
	call.Agent = commit.Agent{Session: "s", Unauthorized: func(*repo.Repo, string, []string) ([]string, error) { return nil, nil }}
	if _, err := commit.Answer(t.Context(), call); err == nil || fault.KindOf(err) != fault.Unverified || !strings.Contains(err.Error(), objection) {
		t.Errorf("an agent gets %v", err)
	}
}
