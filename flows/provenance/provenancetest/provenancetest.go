// Package provenancetest gives a test receipts in a real project, and runs no worker.
package provenancetest

import (
	"time"

	"git-dst/flows/provenance/commit"
	"git-dst/flows/provenance/receipt"
	"git-dst/flows/task/tasktest"
	"git-dst/gitstate/history"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
)

// Accept stages what a script writes, and keeps a worker's receipt for it as an accept would.
func Accept(p *tasktest.Project, ref, script string, checks receipt.Outcome) *receipt.Record {
	p.Helper()
	before := object.ID(p.Sh("git write-tree"))
	after := object.ID(p.Sh(script + "\ngit add -A; git write-tree"))
	h := history.Open(p.Repo.Project.Git())
	defer h.Close()
	files, err := receipt.Describe(p.Context(), h, before, after)
	p.Must(err)
	ran := receipt.Checks{Outcome: checks}
	if checks != receipt.Unchecked {
		ran.Tree, ran.Runs = after, []receipt.Run{{Command: "make test", Passed: checks == receipt.Passed}}
	}
	record, err := receipt.Receipt{
		Task: ref, Author: receipt.Worker, Model: "cheap", Checks: ran,
		Verdict: receipt.Accepted, Time: time.Now().Truncate(time.Second), Files: files,
	}.Seal(p.Repo.Project.Root)
	p.Must(err)
	target, err := p.Repo.Clone.Objects.Write(object.BlobKind, []byte(ref))
	p.Must(err)
	p.Must(p.Repo.Ledger.Update(func(tx *ledger.Tx) error {
		commit.Keep(tx, target, record)
		return nil
	}))
	return record
}

// Commit is Accept, and then a commit with the receipt's trailer and note.
func Commit(p *tasktest.Project, ref, script string, checks receipt.Outcome) *receipt.Record {
	p.Helper()
	record := Accept(p, ref, script, checks)
	p.Sh("git commit -qm " + ref + " -m '" + record.Trailer().String() + "'")
	p.Must(commit.Record(p.Context(), p.Repo))
	return record
}
