package task

import (
	"errors"
	"io/fs"
	"slices"

	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
)

// refusedFile lists the latest work that closed tasks turned down, so that
// finding it reads no closed task.
const (
	refusedFile = "refused.json"
	mostRefused = 50
)

// Output is what an attempt wrote, as two trees.
type Output struct {
	Ref     string    `json:"ref"` // TASK/NAME
	Base    object.ID `json:"base"`
	Result  object.ID `json:"result"`
	Refused bool      `json:"refused"` // or else it awaits a verdict
}

// Unaccepted returns the work that awaits a verdict or was lately turned down.
func Unaccepted(s *ledger.Snapshot) ([]Output, error) {
	all, refusedErr := readRefused(s)
	open, err := Open(s)
	for _, t := range open {
		all = append(t.withoutWork(all), t.unaccepted()...)
	}
	return all, errors.Join(refusedErr, err)
}

func (t *Task) unaccepted() (all []Output) {
	for _, d := range t.Deliverables {
		for _, a := range d.Attempts {
			if d.State != Accepted && a.Stat.Files > 0 {
				all = append(all, Output{t.Ref(d), a.Baseline.Tree, a.Tree, !d.Open() || a != d.Last()})
			}
		}
	}
	return all
}

func (t *Task) withoutWork(all []Output) []Output {
	return slices.DeleteFunc(all, func(w Output) bool {
		return slices.ContainsFunc(t.Deliverables, func(d *Deliverable) bool { return t.Ref(d) == w.Ref })
	})
}

func readRefused(s *ledger.Snapshot) (all []Output, _ error) {
	if err := ReadJSON(s, refusedFile, &all); !errors.Is(err, fs.ErrNotExist) {
		return all, err
	}
	return nil, nil
}

// noteRefused updates the list for a task that is closing.
func noteRefused(tx *ledger.Tx, t *Task) error {
	before, err := readRefused(tx.Snapshot)
	all := append(t.withoutWork(slices.Clone(before)), t.unaccepted()...)
	if err != nil || slices.Equal(all, before) {
		return err
	}
	return WriteJSON(tx, refusedFile, all[max(len(all)-mostRefused, 0):])
}
