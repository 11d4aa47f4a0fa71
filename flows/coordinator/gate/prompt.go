package gate

import (
	"context"
	"errors"
	"time"

	"git-dst/flows/coordinator/agent"
)

// prompt begins a request. It says nothing to the model.
func (s *session) prompt(ctx context.Context, e agent.Event) error {
	t := s.readTurn()
	if !e.Notification || t.Began.IsZero() {
		t.Began, t.Planned, t.Edits, t.Reminded, t.Blocked = time.Now(), false, nil, nil, false
	}
	err := errors.Join(s.resetMeter(&t, e.Transcript), s.writeTurn(t))
	// A turn that was interrupted had no Stop, and its changes are still to be judged.
	if _, interrupted := s.readSnapshot(); interrupted || err != nil {
		return err
	}
	now, err := takeSnapshot(ctx, s.repo.Project)
	if err != nil {
		return err
	}
	return s.notes(snapshotNotes).write(now)
}
