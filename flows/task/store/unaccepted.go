package store

import (
	"errors"
	"slices"

	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
)

// turnedDownFile lists the latest results that closed tasks turned down, so that
// finding it reads no closed task.
const (
	turnedDownFile = "refused.json"
	mostTurnedDown = 50
)

// Delta is what an attempt wrote, as two trees.
type Delta struct {
	Ref        string    `json:"ref"` // TASK/NAME
	Base       object.ID `json:"base"`
	Result     object.ID `json:"result"`
	TurnedDown bool      `json:"refused"` // or else it awaits a verdict
}

// Unaccepted returns the results that await a verdict or were lately turned down.
func Unaccepted(s *ledger.Snapshot) ([]Delta, error) {
	var all []Delta
	listErr := s.ReadJSON(turnedDownFile, &all)
	open, err := Open(s)
	for _, t := range open {
		all = append(withoutTask(t, all), unaccepted(t)...)
	}
	return all, errors.Join(listErr, err)
}

func unaccepted(t *task.Task) (all []Delta) {
	for _, d := range t.Deliverables {
		for _, a := range d.Attempts {
			if d.State != task.Accepted && a.Stat.Files > 0 {
				all = append(all, Delta{t.Ref(d), a.Baseline.Tree, a.Tree, !d.Open() || a != d.Last()})
			}
		}
	}
	return all
}

func withoutTask(t *task.Task, all []Delta) []Delta {
	return slices.DeleteFunc(all, func(w Delta) bool {
		return slices.ContainsFunc(t.Deliverables, func(d *task.Deliverable) bool { return t.Ref(d) == w.Ref })
	})
}

// noteTurnedDown updates the list for a task that is closing.
func noteTurnedDown(tx *ledger.Tx, t *task.Task) error {
	var before []Delta
	err := tx.ReadJSON(turnedDownFile, &before)
	all := append(withoutTask(t, slices.Clone(before)), unaccepted(t)...)
	if err != nil || slices.Equal(all, before) {
		return err
	}
	return tx.WriteJSON(turnedDownFile, all[max(len(all)-mostTurnedDown, 0):])
}
