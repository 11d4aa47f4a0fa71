package review

import (
	"time"

	"git-dst/flows/desk"
	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
)

// keep records what landed, in the transaction that records its verdict.
func keep(d *desk.Desk, tx *ledger.Tx, t *task.Task, l Landed) error {
	attempt := t.Get(l.Name).Attempts[l.Attempt-1]
	kept, err := object.WriteCommit(d.Clone.Objects, object.Commit{Tree: l.Result, Parent: attempt.Result, Time: time.Now(), Message: "Accept " + l.Ref()})
	tx.SetRef(task.AcceptedRefs+task.Path(t.ID, l.Name, l.Attempt), kept)
	return err
}
