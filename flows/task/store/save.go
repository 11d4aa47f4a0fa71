package store

import (
	"errors"
	"time"

	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/gitstate/ledger"
)

// Create gives t an ID and saves it as its work tree's latest task.
func Create(tx *ledger.Tx, t *task.Task) error {
	for t.ID == "" {
		id := task.NewID()
		taken, err := matching(tx.Snapshot, string(id))
		if err != nil {
			return err
		}
		if len(taken) == 0 {
			t.ID = id
		}
	}
	t.Created = time.Now().UTC()
	tx.Put(latestDir+"/"+WorktreeFile(t.Worktree), []byte(t.ID+"\n"))
	return Save(tx, t)
}

// Save writes t, closing or reopening it as its deliverables now stand.
func Save(tx *ledger.Tx, t *task.Task) error {
	if err := conclude(tx, t); err != nil {
		return err
	}
	dir := openPath(t.ID)
	switch finished := t.Finished(); {
	case finished:
		if t.Closed.IsZero() {
			t.Closed = time.Now().UTC()
			if err := errors.Join(noteClosed(tx, t), recordClosing(tx, t)); err != nil {
				return err
			}
		}
		if err := noteTurnedDown(tx, t); err != nil {
			return err
		}
		tx.Delete(dir)
		dir = closedPath(t.ID)
	case !t.Closed.IsZero():
		t.Closed = time.Time{}
		tx.Delete(closedPath(t.ID))
	}
	planned := make([]plan.Deliverable, len(t.Deliverables))
	for i, d := range t.Deliverables {
		planned[i] = d.Plan
	}
	return errors.Join(tx.WriteJSON(dir+stateFile, t), tx.WriteJSON(dir+planFile, planned))
}

// Update applies change to a task in one transaction, and returns the task as saved.
func Update(l *ledger.Ledger, id task.ID, change func(*ledger.Tx, *task.Task) error) (t *task.Task, err error) {
	err = l.Update(func(tx *ledger.Tx) (err error) {
		if t, err = Load(tx.Snapshot, id); err != nil {
			return err
		}
		if err := change(tx, t); err != nil {
			return err
		}
		return Save(tx, t)
	})
	return t, err
}

// Forget drops the record of a task if it is damaged, and reports whether it was.
func Forget(l *ledger.Ledger, id task.ID) (damaged bool, err error) {
	err = l.Update(func(tx *ledger.Tx) error {
		_, err := Load(tx.Snapshot, id)
		if damaged = errors.Is(err, ledger.ErrDamaged); damaged {
			tx.Say("%s: forgotten, as its record is damaged", id)
			tx.Delete(openPath(id))
			tx.Delete(closedPath(id))
		}
		return nil
	})
	return damaged, err
}
