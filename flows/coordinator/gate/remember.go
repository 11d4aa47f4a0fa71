package gate

import (
	"errors"
	"time"

	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
)

// remember decides again under the ledger's lock, which only a call that leaves a record takes.
func (s *session) remember(c call, t turn) (d decision, err error) {
	err = s.update(func(tx *ledger.Tx, _ *record) error {
		st, err := s.load(tx.Snapshot, t.since())
		if err != nil {
			return err
		}
		st.edits = t.Edits
		if d = decide(st, c); d.inspection {
			return s.notes(inspectionNotes).write(inspection{c.id, time.Now().UTC()})
		}
		return d.save(tx, c.id)
	})
	return d, err
}

func (d decision) save(tx *ledger.Tx, callID string) (err error) {
	var tasks []*task.Task
	for _, w := range d.integrations {
		tx.Say("%s: the coordinator integrates %q", w.ref(), w.path)
		w.Integrated, tasks = append(w.Integrated, w.path), appendNew(tasks, w.task)
	}
	for _, p := range d.begun {
		tx.Say("%s: begun by the coordinator", p.ref())
		p.Begun, tasks = true, appendNew(tasks, p.task)
	}
	for _, p := range d.stale {
		tx.Say("%s: stale after a later write", p.ref())
		err, tasks = errors.Join(err, p.task.Apply(p.Deliverable, task.Reopen)), appendNew(tasks, p.task)
	}
	for _, p := range d.dispatch {
		tx.Say("%s: dispatched to a native agent", p.ref())
		p.Dispatches, tasks = append(p.Dispatches, callID), appendNew(tasks, p.task)
	}
	for _, t := range tasks {
		err = errors.Join(err, store.Save(tx, t))
	}
	return err
}
