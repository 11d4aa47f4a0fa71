package gate

import (
	"errors"
	"time"

	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
)

// record decides again under the ledger's lock, which only a call that leaves a record takes.
func (s *session) record(c call, t turn) (d decision, err error) {
	err = s.desk.Ledger.Update(func(tx *ledger.Tx) error {
		st, err := s.load(tx.Snapshot, t.since())
		if err != nil {
			return err
		}
		st.edits = t.Edits
		d = decide(st, c)
		return s.commit(tx, st, c, d)
	})
	return d, err
}

func (s *session) commit(tx *ledger.Tx, st *state, c call, d decision) (err error) {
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
		p.Dispatches, tasks = append(p.Dispatches, c.id), appendNew(tasks, p.task)
	}
	for _, t := range tasks {
		err = errors.Join(err, task.Save(tx, t))
	}
	if d.inspection {
		tx.Say("source inspection before a plan")
		st.record.Inspection = inspection{c.id, time.Now().UTC()}
		err = errors.Join(err, st.record.save(tx, s.id))
	}
	return err
}
