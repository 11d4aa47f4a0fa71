package gate

import (
	"errors"
	"time"

	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
)

// remember decides again under the ledger's lock, which only a call that leaves a record takes.
func (s *session) remember(c call, t turn) (decided decision, err error) {
	err = s.update(func(tx *ledger.Tx, _ *record) error {
		st, err := s.load(tx.Snapshot, t.since())
		if err != nil {
			return err
		}
		st.edits = t.Edits
		if decided = decide(st, c); decided.inspection {
			return s.notes(inspectionNotes).write(inspection{c.id, time.Now().UTC()})
		}
		return decided.save(tx, c.id)
	})
	return decided, err
}

func (decided decision) save(tx *ledger.Tx, callID string) (err error) {
	var tasks []*task.Task
	for _, w := range decided.integrations {
		tx.Say("%s: the coordinator integrates %q", w.ref(), w.path)
		w.Integrated, tasks = append(w.Integrated, w.path), appendNew(tasks, w.task)
	}
	for _, d := range decided.begun {
		tx.Say("%s: begun by the coordinator", d.ref())
		d.Begun, tasks = true, appendNew(tasks, d.task)
	}
	for _, d := range decided.stale {
		tx.Say("%s: stale after a later write", d.ref())
		err, tasks = errors.Join(err, d.task.Apply(d.Deliverable, task.Reopen)), appendNew(tasks, d.task)
	}
	for _, d := range decided.dispatch {
		tx.Say("%s: dispatched to a native agent", d.ref())
		d.Dispatches, tasks = append(d.Dispatches, callID), appendNew(tasks, d.task)
	}
	for _, t := range tasks {
		err = errors.Join(err, store.Save(tx, t))
	}
	return err
}
