package review

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"git-dst/flows/provenance/commit"
	"git-dst/flows/provenance/receipt"
	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/gitstate/history"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
)

// keep records what landed, and its receipts, in the transaction that records its verdict.
func keep(r *repo.Repo, tx *ledger.Tx, t *task.Task, l Landed) error {
	attempt := t.Get(l.Name).Attempts[l.Attempt-1]
	kept, err := object.WriteCommit(r.Clone.Objects, object.Commit{Tree: l.Result, Parent: attempt.Result, Time: time.Now(), Message: "Accept " + l.Ref()})
	if err != nil {
		return err
	}
	tx.SetRef(task.AcceptedRefs+task.Path(t.ID, l.Name, l.Attempt), kept)

	user := receiptFor(r, l.Ref(), receipt.Prepared, l.Verdict)
	worker := user
	worker.Author = receipt.Worker
	worker.Attempt, worker.Effort, worker.Overrides = l.Attempt, string(attempt.Effort), l.Verdict.Overrides
	// Earlier attempts count, since a rework builds on them.
	worker.Model = strings.Join(t.Get(l.Name).Spend().Models, "+")
	if l.Checks != nil {
		worker.Checks = receipt.Checks{Outcome: receipt.Outcome(l.Checks.Outcome()), Tree: l.Checks.Tree}
		for _, run := range l.Checks.Runs {
			worker.Checks.Runs = append(worker.Checks.Runs, receipt.Run{Command: run.Command, Passed: run.Passed()})
		}
	}
	records, err := seal(r, worker, l.Base, l.Result)
	if err != nil {
		return err
	}
	// Where the worker built on uncommitted lines, a second receipt says that those are not its own.
	builtOn := slices.DeleteFunc(slices.Clone(l.Files), func(file string) bool { return !slices.Contains(attempt.Baseline.Prepared, file) })
	given, err := object.Pick(r.Clone.Objects, l.Head, l.Base, builtOn)
	if err != nil {
		return err
	}
	prepared, err := seal(r, user, l.Head, given)
	commit.Keep(tx, kept, append(records, prepared...)...)
	return err
}

func receiptFor(r *repo.Repo, ref string, author receipt.Author, v task.Verdict) receipt.Receipt {
	draft := receipt.Receipt{
		Task: ref, Author: author, Checks: receipt.Checks{Outcome: receipt.Unchecked},
		By: history.Identity(context.Background(), r.Project.Git()), Time: v.At.Truncate(time.Millisecond),
	}
	if v.By != "" {
		draft.Via = string(receipt.Coordinator)
	}
	return draft
}

// seal completes a receipt with the change between two trees, if there is one.
// It takes no context, because nothing interrupts a landing.
func seal(r *repo.Repo, draft receipt.Receipt, from, to object.ID) (_ []*receipt.Record, err error) {
	if from == to {
		return nil, nil
	}
	if draft.Files, err = receipt.Describe(context.Background(), &history.History{Git: r.Clone.Git(), Objects: r.Clone.Objects}, from, to); err != nil {
		return nil, err
	}
	record, err := draft.Seal(r.Project.Root)
	if err != nil {
		return nil, err
	}
	return []*receipt.Record{record}, nil
}

// commitWithReceipt commits tree with its trailer and its note, whether or not the hooks are installed.
func (a *accepter) commitWithReceipt(ctx context.Context, in *incoming, head, tree object.ID) error {
	message, err := commit.WithTrailer(ctx, a.repo, in.Ref(), a.message(in))
	if err != nil {
		return err
	}
	commitErr := a.repo.Site().Commit(ctx, head, tree, message)
	kept, err := a.repo.Site().ConcludeCommit(context.WithoutCancel(ctx))
	a.done.Kept = append(a.done.Kept, kept...)
	if err := errors.Join(commitErr, err); err != nil {
		return err
	}
	if err := commit.Record(ctx, a.repo); err != nil {
		notice := commit.UnrecordedNotice(err)
		a.notify(notice.Text, notice.Actions...)
	}
	return nil
}
