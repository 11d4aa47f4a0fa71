package review

import (
	"context"
	"errors"
	"fmt"

	"git-dst/flows/fault"
	"git-dst/flows/repo"
	"git-dst/gitstate/land"
)

// Recover completes an accept that a crash cut short in this work tree, and says so.
func Recover(ctx context.Context, r *repo.Repo) (notices []string, err error) {
	if !r.Site().Interrupted() {
		return nil, nil
	}
	unlock, err := r.Site().Lock(false)
	if unlock == nil { // it is under way, and we may be its commit hook
		return nil, err
	}
	defer unlock()
	return finishInterrupted(ctx, r)
}

func finishInterrupted(ctx context.Context, r *repo.Repo) (notices []string, err error) {
	kept, err := r.Site().ConcludeCommit(ctx)
	if len(kept) > 0 {
		notices = append(notices, keptSaves+fault.Some(kept)+".")
	}
	if err != nil {
		return notices, fmt.Errorf("complete an interrupted accept: %w", err)
	}
	j, err := r.Site().Journal()
	if errors.Is(err, land.ErrDamaged) {
		return append(notices, "An interrupted accept could not be completed, as its journal is damaged.\nRun it again; the files that it had written merge cleanly"), nil
	}
	if err != nil || j == nil {
		return notices, err
	}
	outcome, err := complete(r, j)
	if err != nil {
		return notices, err
	}
	if err := r.Site().Finish(ctx, j); err != nil {
		return notices, fmt.Errorf("complete an interrupted accept: %w", err)
	}
	if len(outcome.Spared) > 0 {
		landed, err := landedBy(j)
		return append(notices, "An accept was interrupted. "+spared(outcome, landed, j.Head != "").Error()), err
	}
	notices = append(notices, "An interrupted accept was completed.")
	if len(outcome.Kept) > 0 {
		notices = append(notices, keptSaves+fault.Some(outcome.Kept)+".")
	}
	if j.Head != "" {
		notices = append(notices, "If 'git log' lacks its commit, run the same 'git dst accept --commit' again.")
	}
	return notices, nil
}
