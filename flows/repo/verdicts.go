package repo

import (
	"github.com/gofrs/flock"

	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/lockwait"
)

// LockVerdicts holds off other verdicts while an accept writes files and then
// records that it did. Calling unlock twice is harmless.
func (r *Repo) LockVerdicts() (unlock func(), err error) {
	lock := flock.New(r.verdictsLock())
	return func() { _ = lock.Unlock() }, lockwait.Lock(lock)
}

// Judge is store.Update for a change that gives verdicts. It waits for any accept that is writing files.
func (r *Repo) Judge(id task.ID, change func(*ledger.Tx, *task.Task) error) (*task.Task, error) {
	unlock, err := r.LockVerdicts()
	if err != nil {
		return nil, err
	}
	defer unlock()
	return store.Update(r.Ledger, id, change)
}
