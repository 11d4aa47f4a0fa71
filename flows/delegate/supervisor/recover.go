package supervisor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"git-dst/flows/delegate/attempt"
	"git-dst/flows/delegate/environment"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
)

// Recover settles the work of every supervisor that has died, and says what it found.
func Recover(ctx context.Context, r *repo.Repo, notify next.Notify) (err error) {
	for _, id := range slices.Sorted(maps.Keys(abandoned(r))) {
		err = errors.Join(err, recoverTask(ctx, r, id, notify))
	}
	return err
}

// recoverTask ends what dead supervisors left queued or running in a task. Nothing is rerun by itself.
func recoverTask(ctx context.Context, r *repo.Repo, id task.ID, notify next.Notify) error {
	s := newSupervisor(r, id, Options{Notify: notify})
	defer s.claims.abandon()
	t, err := withTaskLocked(r, id, s.claimOrphans)
	if err == nil {
		err = s.settleOrphans(ctx, t)
	}
	if err == nil {
		_, err = withTaskLocked(r, id, func(*task.Task) error { return s.claims.release(func(string) bool { return false }) })
	}
	if err != nil {
		return fmt.Errorf("recover %s: %w", id, err)
	}
	return environment.Sweep(r)
}

// claimOrphans claims the work that needs recovery, and removes the other locks that were left.
func (s *supervisor) claimOrphans(t *task.Task) error {
	for _, d := range t.Deliverables {
		if d.In(task.Queued, task.Running) {
			if err := s.claims.take(d.Name); err != nil {
				return err
			}
		}
	}
	for _, file := range abandoned(s.repo)[s.id] {
		if err := os.Remove(file); err != nil {
			return err
		}
	}
	return nil
}

func (s *supervisor) settleOrphans(ctx context.Context, t *task.Task) error {
	for _, d := range t.Deliverables {
		if d.State == task.Running && s.claims.has(d.Name) {
			failure, err := attempt.Salvage(ctx, s.repo, t, d)
			if err != nil {
				return err
			}
			s.Notify(t.Ref(d)+": "+failure.Problem, failure.Actions...)
		}
	}
	if !t.Any(task.Queued) {
		return nil
	}
	_, err := store.Update(s.repo.Ledger, s.id, func(tx *ledger.Tx, t *task.Task) (err error) {
		for _, d := range t.Deliverables {
			if d.State == task.Queued && s.claims.has(d.Name) {
				tx.Say("%s: halted, as its supervisor died", t.Ref(d))
				s.Notify(t.Ref(d)+": its supervisor died before it started", next.Resume.On(string(t.ID)))
				err = errors.Join(err, t.Apply(d, task.Halt))
			}
		}
		return err
	})
	return err
}
