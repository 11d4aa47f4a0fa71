package attempt

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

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
)

// manifest is what another process needs in order to capture an attempt's workspace.
type manifest struct {
	Record  task.Attempt
	Shape   view.Shape
	Foreign []string
	Moves   int

	Advisory bool // there is no workspace
}

func (a *attempt) manifestFile() string { return filepath.Join(a.dir, "manifest") }

// saveManifest must succeed before a worker starts in a place.
func (a *attempt) saveManifest(sofar task.Attempt, place workplace) error {
	if err := errors.Join(a.repo.Ledger.KeepBallast(), a.repo.Clone.Objects.Sync()); err != nil {
		return err
	}
	m := manifest{Record: sofar, Moves: place.moves, Advisory: place.env == nil}
	if place.env != nil {
		layout := place.env.Layout()
		m.Shape, m.Foreign = layout.Shape, layout.Foreign
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(m); err != nil {
		return err
	}
	return durable.WriteFile(a.manifestFile(), data.Bytes())
}

// readManifest returns the attempt's manifest. If it cannot, the manifest is one that has only the given record.
func (a *attempt) readManifest(otherwise task.Attempt) (manifest, error) {
	var m manifest
	data, err := os.ReadFile(a.manifestFile())
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(data)).Decode(&m)
	}
	if err != nil {
		return manifest{Record: otherwise}, err
	}
	return m, nil
}

// Salvage ends the running attempt of a deliverable whose supervisor has died, and keeps what its
// worker had written. It returns the failure that it recorded. The caller must have claimed d.
func Salvage(ctx context.Context, r *repo.Repo, t *task.Task, d *task.Deliverable) (*task.Failure, error) {
	s := newSequence(r, t, d, func(change func(*ledger.Tx, *task.Task) error) error {
		_, err := store.Update(r.Ledger, t.ID, change)
		return err
	})
	s.salvage(context.WithoutCancel(ctx))
	return s.record.Failure, s.settle()
}

func (s *sequence) salvage(ctx context.Context) {
	a, ref := s.attempt, s.attempt.ref()
	if s.record.Result != "" {
		s.record.fail(task.Checking, "", fault.Interrupted.Errorf("its supervisor died during the checks; the result is safe").
			Next(next.Resume.On(ref).Saying("to check it")))
		return
	}
	m, err := a.readManifest(s.record.Attempt)
	if errors.Is(err, fs.ErrNotExist) {
		s.record.fail(task.Preparation, task.Environment, fault.Worker.Errorf("its supervisor died before the worker started").Next(next.Rework.On(ref)))
		return
	}
	s.record.restore(m.Record, transcript.Spent(a.repo, a.task.ID, a.deliverable.Name, a.n))
	if m.Advisory {
		s.record.fail(task.Work, task.Environment, fault.Worker.Errorf("its supervisor died before the answer was recorded").
			Next(next.Rework.On(ref).Saying("to ask again")))
		return
	}
	dir := a.workspaceDir(m.Moves)
	if err == nil {
		s.place.env, err = environment.Reopen(a.repo, dir, environment.Layout{Shape: m.Shape, Foreign: m.Foreign})
	}
	if err != nil {
		s.record.failKeeping(dir, fmt.Errorf("its supervisor died, and its workspace cannot be read: %w", err))
		return
	}
	s.capture(ctx)
	s.record.fail(task.Work, task.Environment, fault.Worker.Errorf("its supervisor died; what the worker had written is kept").
		Next(next.Diff.On(ref).Saying("to see it"), next.Rework.On(ref).Saying("to go on")))
}
