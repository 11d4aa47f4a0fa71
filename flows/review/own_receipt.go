package review

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"git-dst/flows/provenance/commit"
	"git-dst/flows/provenance/receipt"
	"git-dst/flows/repo"
	"git-dst/flows/scope"
	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/project"
	"git-dst/routing"
)

// keepDone records the receipts of the work that an agent did itself, and completed between two states of a task.
func keepDone(rep *repo.Repo, before, after *task.Task, own OwnFiles) error {
	for _, d := range after.Deliverables {
		if was := before.Get(d.Name); was == nil || was.DoneByHand() || !d.DoneByHand() || len(d.Plan.Writable()) == 0 || rep.CheckOwns(after) != nil {
			continue
		}
		author := receipt.Coordinator
		if d.Executor == routing.NativeAgent {
			author = receipt.Native
		}
		r := receiptFor(rep, after.Ref(d), author, d.Verdicts[len(d.Verdicts)-1])
		if r.Via == "" { // a person's work has no receipt
			continue
		}
		if err := keepUncommitted(context.Background(), rep, r, d.Plan.Writable(), after, own); err != nil {
			return fmt.Errorf("%s is done, but has no receipt, so its lines will be unknown: %w", r.Task, err)
		}
	}
	return nil
}

// keepUncommitted records r for what is uncommitted, and not ignored, in the files of a scope that only t's agent wrote, since its plan.
func keepUncommitted(ctx context.Context, rep *repo.Repo, r receipt.Receipt, within scope.Scope, t *task.Task, own OwnFiles) error {
	files, err := rep.Project.Uncommitted(ctx, within.Roots())
	files = slices.DeleteFunc(files, func(file string) bool {
		info, err := os.Lstat(filepath.Join(rep.Project.Root, file))
		return !within.Covers(file) || err == nil && info.ModTime().Before(t.Created)
	})
	if err == nil {
		files, err = own(rep, t.Session, files)
	}
	if err != nil || len(files) == 0 {
		return err
	}
	head, err := rep.Project.Head(ctx)
	if err == nil {
		err = rep.Clone.Import(ctx, rep.Site().Source(), head.Tree)
	}
	if errors.Is(err, project.ErrNoCommits) {
		return nil
	} else if err != nil {
		return err
	}
	now, err := rep.Site().Snapshot(ctx, head.Tree, files)
	if err != nil {
		return err
	}
	records, err := seal(rep, r, head.Tree, now)
	if err != nil || len(records) == 0 {
		return err
	}
	return rep.Ledger.Update(func(tx *ledger.Tx) error {
		tx.Say("%s: has a receipt", r.Task)
		commit.Keep(tx, rep.Clone.Format.BlobID([]byte(records[0].Line+"\n")), records...) // a note on itself, as it has no commit here
		return nil
	})
}
