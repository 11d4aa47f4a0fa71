package gate

import (
	"errors"
	"os"
	"slices"
	"time"

	"git-dst/flows/agent"
	"git-dst/flows/task"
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

// count charges the tokens since the meter's mark to the tasks that have closed since, in equal shares.
func (s *session) count(t *turn, transcript string) error {
	if t.Meter == nil {
		return nil
	}
	st, err := s.current(t.Meter.At)
	if err != nil {
		return err
	}
	closed := slices.DeleteFunc(st.tasks, func(t *task.Task) bool { return t.Closed.IsZero() })
	if len(closed) == 0 {
		return nil
	}
	used, end, err := agent.Tokens(transcript, t.Meter.Offset)
	if t.Meter = (&meter{time.Now(), end}); err != nil {
		return nil //nolint:nilerr // the tokens stay unknown, which is no fault
	}
	n := int64(len(closed))
	share := provider.Usage{Cached: used.Cached / n, Input: used.Input / n, Output: used.Output / n}
	for _, c := range closed {
		_, updateErr := task.Update(s.desk.Ledger, c.ID, func(tx *ledger.Tx, c *task.Task) error {
			tx.Say("%s: the coordinator used %d tokens", c.ID, share.Total())
			c.Coordinator = c.Coordinator.Add(share)
			return nil
		})
		err = errors.Join(err, updateErr)
	}
	return err
}
