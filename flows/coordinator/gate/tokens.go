package gate

import (
	"errors"
	"os"
	"time"

	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
	"git-dst/isolate/provider"
)

// meter marks how much of a transcript is accounted for.
type meter struct {
	At     time.Time
	Offset int64 // negative if the beginning of the open tasks was not seen
}

// resetMeter passes over what earlier requests spent, unless it belongs to a task not yet counted.
func (s *session) resetMeter(t *turn, transcript string) error {
	last := meter{t.Began, -1}
	if t.Meter != nil {
		last = *t.Meter
	}
	st, err := s.current(last.At)
	if t.Meter = &last; err != nil || len(st.tasks) > 0 {
		return err
	}
	t.Meter = &meter{At: t.Began}
	if info, err := os.Stat(transcript); err == nil {
		t.Meter.Offset = info.Size()
	}
	return nil
}

// closeRequest ends a request in the ledger, with one transaction or none.
func (s *session) closeRequest(r record, t *turn, transcript string) error {
	snapshot, err := s.repo.Ledger.Read()
	if err != nil {
		return err
	}
	if closed, err := s.uncounted(snapshot, t.Meter); err != nil || len(closed) == 0 && !r.unsaved {
		return err
	}
	return s.update(func(tx *ledger.Tx, _ *record) error { return s.count(tx, t, transcript) })
}

// uncounted returns the tasks that have closed since the meter's mark.
func (s *session) uncounted(snapshot *ledger.Snapshot, m *meter) ([]*task.Task, error) {
	if m == nil {
		return nil, nil
	}
	return store.ClosedIn(snapshot, s.id, m.At)
}

// count charges the tokens since the meter's mark to the uncounted tasks, in equal shares.
func (s *session) count(tx *ledger.Tx, t *turn, transcript string) error {
	closed, err := s.uncounted(tx.Snapshot, t.Meter)
	if err != nil || len(closed) == 0 {
		return err
	}
	used, end, err := s.gate.Agent.CountTokens(transcript, t.Meter.Offset)
	if t.Meter = (&meter{time.Now(), end}); err != nil {
		return nil //nolint:nilerr // the tokens stay unknown, which is no fault
	}
	n := int64(len(closed))
	share := provider.Usage{Cached: used.Cached / n, Input: used.Input / n, Output: used.Output / n}
	for _, c := range closed {
		tx.Say("%s: the coordinator used %d tokens", c.ID, share.Total())
		c.Coordinator = c.Coordinator.Add(share)
		err = errors.Join(err, store.Save(tx, c))
	}
	return err
}
