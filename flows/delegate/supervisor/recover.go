package supervisor

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"git-dst/flows/delegate/environment"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/gitstate/durable"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/view"
	"git-dst/isolate/workspace"
)

// manifest is what another process needs in order to capture a workspace.
type manifest struct {
	Record  task.Attempt
	Shape   view.Shape
	Foreign []string
	Moves   int

	Advisory bool // there is no workspace
}

func (a *attempt) manifestFile() string { return filepath.Join(a.dir, "manifest") }

// saveManifest must succeed before the worker starts.
func (a *attempt) saveManifest() error {
	if err := errors.Join(a.repo.Ledger.KeepBallast(), a.repo.Clone.Objects.Sync()); err != nil {
		return err
	}
	m := manifest{Record: *a.record, Moves: a.moves, Advisory: a.env == nil}
	if a.env != nil {
		m.Shape, m.Foreign = a.env.View.Shape, a.env.Foreign
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(m); err != nil {
		return err
	}
	return durable.WriteFile(a.manifestFile(), data.Bytes())
}

// Recover settles the work of every supervisor that has died, and says what it found.
func Recover(ctx context.Context, r *repo.Repo) (notices []string, err error) {
	for _, id := range slices.Sorted(maps.Keys(abandoned(r))) {
		err = errors.Join(err, recoverTask(ctx, r, id, func(text string, actions ...next.Action) { notices = append(notices, next.ForShell(text, actions...)) }))
	}
	return notices, err
}

// recoverTask ends what dead supervisors left queued or running in a task. Nothing is rerun by itself.
func recoverTask(ctx context.Context, r *repo.Repo, id task.ID, notify next.Notify) error {
	s := newSupervisor(r, id, Options{Notify: notify})
	defer s.claims.abandon()
	t, err := atRest(r, id, s.claimOrphans)
	if err == nil {
		err = s.settleOrphans(ctx, t)
	}
	if err == nil {
		_, err = atRest(r, id, func(*task.Task) error { return s.claims.release(func(string) bool { return false }) })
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
			a := s.newAttempt(t, d)
			a.salvage(context.WithoutCancel(ctx))
			if err := a.settle(); err != nil {
				return err
			}
			s.notify(t.Ref(d)+": "+a.record.Failure.Problem, a.record.Failure.Actions...)
		}
	}
	if !t.Any(task.Queued) {
		return nil
	}
	_, err := store.Update(s.repo.Ledger, s.id, func(tx *ledger.Tx, t *task.Task) (err error) {
		for _, d := range t.Deliverables {
			if d.State == task.Queued && s.claims.has(d.Name) {
				tx.Say("%s: halted, as its supervisor died", t.Ref(d))
				s.notify(t.Ref(d)+": its supervisor died before it started", next.Resume.On(string(t.ID)))
				err = errors.Join(err, t.Apply(d, task.Halt))
			}
		}
		return err
	})
	return err
}

// salvage captures what the worker of a dead supervisor had written.
func (a *attempt) salvage(ctx context.Context) {
	ref := a.task.Ref(a.deliverable)
	if a.record.Result != "" {
		a.fail(task.Checking, "", fault.Interrupted.Errorf("its supervisor died during the checks; the result is safe").Next(next.Resume.On(ref).Saying("to check it")))
		return
	}
	var m manifest
	f, err := os.Open(a.manifestFile())
	if err == nil {
		err = errors.Join(gob.NewDecoder(f).Decode(&m), f.Close())
	}
	if errors.Is(err, fs.ErrNotExist) {
		a.fail(task.Preparation, task.Environment, fault.Worker.Errorf("its supervisor died before the worker started").Next(next.Rework.On(ref)))
		return
	}
	if err == nil {
		*a.record, a.moves = m.Record, m.Moves
	}
	a.record.Spend = transcript.Spent(a.repo, a.task.ID, a.deliverable.Name, a.record.N)
	if m.Advisory {
		a.fail(task.Work, task.Environment, fault.Worker.Errorf("its supervisor died before the answer was recorded").Next(next.Rework.On(ref).Saying("to ask again")))
		return
	}
	var w *workspace.Workspace
	if err == nil {
		w, err = workspace.Reopen(a.workspaceDir())
	}
	if err != nil {
		a.record.Kept = a.workspaceDir()
		a.fail(task.Capture, "", fault.Worker.Errorf("its supervisor died, and its workspace cannot be read: %w; it is kept in %s", err, a.record.Kept).
			Next(next.GC.On(ref).Saying("to remove it")))
		return
	}
	a.capture(ctx, w, m.Shape, m.Foreign)
	a.fail(task.Work, task.Environment, fault.Worker.Errorf("its supervisor died; what the worker had written is kept").
		Next(next.Diff.On(ref).Saying("to see it"), next.Rework.On(ref).Saying("to go on")))
}
