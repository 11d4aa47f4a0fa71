package provenance_test

import (
	"slices"
	"testing"

	"git-dst/flows/provenance"
	"git-dst/flows/provenance/provenancetest"
	"git-dst/flows/provenance/receipt"
	"git-dst/flows/task/tasktest"
)

func TestBlameCreditsOnlyTheLinesThatAWorkerWrote(t *testing.T) {
	p := tasktest.New(t, "echo mine >a.txt")
	provenancetest.Commit(p, "0000000a/main", "seq -f 'line number %g' 3 >>a.txt", receipt.Passed)
	p.Sh("sed -i '3s/.*/edited by hand/' a.txt; git commit -qam Edit")

	blamed, err := provenance.Blame(t.Context(), p.Repo.Project.Root, "", "a.txt")
	p.Must(err)
	var credited []int
	for _, line := range blamed.Lines {
		if line.Credit != nil && line.Task == "0000000a/main" {
			credited = append(credited, line.Number)
		}
	}
	if want := []int{2, 4}; !slices.Equal(credited, want) {
		t.Errorf("the worker is credited with lines %v, want %v", credited, want)
	}
}

func TestRepairFindsAReceiptThatNoHookRecorded(t *testing.T) {
	p := tasktest.New(t, "")
	provenancetest.Accept(p, "0000000a/main", "seq -f 'line number %g' 3 >a.txt", receipt.Passed)
	p.Sh("git commit -qm Add")
	for _, want := range []int{1, 0} {
		if added, err := provenance.Repair(t.Context(), p.Repo.Project.Root, "HEAD^..HEAD"); added != want || err != nil {
			t.Errorf("repair added %d (%v), want %d", added, err, want)
		}
	}
}

func TestAReceiptIsHeldUntilItsCommitIsPushed(t *testing.T) {
	p := tasktest.New(t, "")
	p.Sh("git clone -q --bare . ~/hub; git remote add origin ~/hub")
	provenancetest.Commit(p, "0000000a/main", "seq -f 'dropped %g' 3 >a.txt", receipt.Passed)
	p.Sh("git reset -q --hard HEAD^")
	provenancetest.Commit(p, "0000000b/main", "seq -f 'kept %g' 3 >b.txt", receipt.Passed)
	provenancetest.Accept(p, "0000000c/main", "seq -f 'not committed %g' 3 >c.txt", receipt.Passed)

	push := func(sent, held, unpushed int) {
		t.Helper()
		x, err := provenance.Push(t.Context(), p.Repo.Project.Root, "")
		p.Must(err)
		left, err := provenance.Unpushed(t.Context(), p.Repo)
		p.Must(err)
		if got, want := [3]int{x.Sent, x.Held, left}, [3]int{sent, held, unpushed}; got != want {
			t.Errorf("sent, held and unpushed are %v, want %v", got, want)
		}
	}
	push(0, 1, 3)
	p.Sh("git push -q origin main")
	push(1, 0, 2)
}
