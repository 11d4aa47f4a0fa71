package gate

import (
	"time"

	"git-dst/flows/scope"
	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
)

const recordsDir = "gate"

// record is what the ledger knows of a session apart from its tasks.
type record struct {
	Inspection inspection `json:"source_inspection,omitzero"` // the latest made without a plan
	Claims     []claim    `json:"claims,omitempty"`
}

type inspection struct {
	Call string    `json:"call"`
	At   time.Time `json:"at"`
}

// claim is the coordinator's word that a request is small, or that some changes are the user's.
type claim struct {
	At    time.Time   `json:"at"`
	Why   string      `json:"why,omitempty"`
	Scope scope.Scope `json:"scope,omitempty"`
	Users scope.Scope `json:"users,omitempty"`
}

func readRecord(s *ledger.Snapshot, session string) (r record, err error) {
	err = task.ReadSession(s, recordsDir, session, &r)
	return r, err
}

func (r record) save(tx *ledger.Tx, session string) error {
	return task.WriteSession(tx, recordsDir, session, r)
}
