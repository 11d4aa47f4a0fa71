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
func keepDone(r *repo.Repo, before, after *task.Task, own OwnFiles) error {
	for _, d := range after.Deliverables {
		if was := before.Get(d.Name); was == nil || was.DoneByHand() || !d.DoneByHand() || len(d.Plan.Writable()) == 0 || r.CheckOwns(after) != nil {
			continue
		}
		author := receipt.Coordinator
		if d.Executor == routing.NativeAgent {
			author = receipt.Native
		}
		draft := receiptFor(r, after.Ref(d), author, d.Verdicts[len(d.Verdicts)-1])
		if draft.Via == "" { // a person's work has no receipt
			continue
		}
		if err := keepUncommitted(context.Background(), r, draft, d.Plan.Writable(), after, own); err != nil {
			return fmt.Errorf("%s is done, but has no receipt, so its lines will be unknown: %w", draft.Task, err)
		}
	}
	return nil
}

// keepUncommitted records a receipt for what is uncommitted, and not ignored, in the files of a scope that only t's agent wrote, since its plan.
func keepUncommitted(ctx context.Context, r *repo.Repo, draft receipt.Receipt, within scope.Scope, t *task.Task, own OwnFiles) error {
	files, err := r.Project.Uncommitted(ctx, within.Roots())
	files = slices.DeleteFunc(files, func(file string) bool {
		info, err := os.Lstat(filepath.Join(r.Project.Root, file))
		return !within.Covers(file) || err == nil && info.ModTime().Before(t.Created)
	})
	if err == nil {
		files, err = own(r, t.Session, files)
	}
	if err != nil || len(files) == 0 {
		return err
	}
	head, err := r.Project.Head(ctx)
	if err == nil {
		err = r.Clone.Import(ctx, r.Site().Source(), head.Tree)
	}
	if errors.Is(err, project.ErrNoCommits) {
		return nil
	} else if err != nil {
		return err
	}
	now, err := r.Site().Snapshot(ctx, head.Tree, files)
	if err != nil {
		return err
	}
	records, err := seal(r, draft, head.Tree, now)
	if err != nil || len(records) == 0 {
		return err
	}
	return r.Ledger.Update(func(tx *ledger.Tx) error {
		tx.Say("%s: has a receipt", draft.Task)
		commit.Keep(tx, r.Clone.Format.BlobID([]byte(records[0].Line+"\n")), records...) // a note on itself, as it has no commit here
		return nil
	})
}
