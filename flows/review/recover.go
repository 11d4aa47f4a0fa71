package review

import (
	"context"
	"errors"
	"fmt"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/gitstate/land"
)

// Recover completes an accept that a crash cut short in this work tree, and says so.
func Recover(ctx context.Context, r *repo.Repo, notify next.Notify) error {
	if !r.Site().Interrupted() {
		return nil
	}
	unlock, err := r.Site().Lock(false)
	if unlock == nil { // it is under way, and we may be its commit hook
		return err
	}
	defer unlock()
	return finishInterrupted(ctx, r, notify)
}

func finishInterrupted(ctx context.Context, r *repo.Repo, notify next.Notify) error {
	kept, err := r.Site().ConcludeCommit(ctx)
	if len(kept) > 0 {
		notify(keptSaves + fault.Some(kept) + ".")
	}
	if err != nil {
		return fmt.Errorf("complete an interrupted accept: %w", err)
	}
	j, err := r.Site().Journal()
	if errors.Is(err, land.ErrDamaged) {
		notify("An interrupted accept could not be completed, as its journal is damaged.", next.Do("run it again; the files that it had written merge cleanly"))
		return nil
	}
	if err != nil || j == nil {
		return err
	}
	outcome, err := complete(r, j)
	if err != nil {
		return err
	}
	if err := r.Site().Finish(ctx, j); err != nil {
		return fmt.Errorf("complete an interrupted accept: %w", err)
	}
	landed, options, err := readJournal(j)
	if err != nil {
		return err
	}
	retry := options.retry(r, Options{}, refsOf(landed)...)
	if len(outcome.Spared) > 0 {
		unfinished := fault.ReportOf(spared(outcome, retry))
		notify("An accept was interrupted. "+unfinished.Problem, unfinished.Actions...)
		return nil
	}
	if options.Commit {
		notify("An interrupted accept was completed.", retry.Saying("again if 'git log' lacks its commit"))
	} else {
		notify("An interrupted accept was completed.")
	}
	if len(outcome.Kept) > 0 {
		notify(keptSaves + fault.Some(outcome.Kept) + ".")
	}
	return nil
}
