package gate

import (
	"time"

	"git-dst/flows/scope"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
)

const recordsDir = "gate"

// record is what the ledger knows of a session apart from its tasks.
type record struct {
	Inspection inspection `json:"source_inspection,omitzero"` // the latest made without a plan
	Claims     []claim    `json:"claims,omitempty"`

	unsaved bool // it says more than the ledger does
}

// inspection waits in the session's notes for the gate's next transaction, at
// Stop at the latest, so that a look at source waits for no disk.
type inspection struct {
	Call string    `json:"call"`
	At   time.Time `json:"at"`
}

// claim is a Claim as it was granted.
type claim struct {
	At    time.Time   `json:"at"`
	Why   string      `json:"why,omitempty"`
	Scope scope.Scope `json:"scope,omitempty"`
	Users scope.Scope `json:"users,omitempty"`
}

func (s *session) readRecord(snapshot *ledger.Snapshot) (r record, err error) {
	err = store.ReadSession(snapshot, recordsDir, s.id, &r)
	var noted inspection
	if s.notes(inspectionNotes).read(&noted) && noted.At.After(r.Inspection.At) {
		r.Inspection, r.unsaved = noted, true
	}
	return r, err
}

// update is the gate's one way to change the ledger.
func (s *session) update(change func(*ledger.Tx, *record) error) error {
	return s.repo.Ledger.Update(func(tx *ledger.Tx) error {
		r, err := s.readRecord(tx.Snapshot)
		if err != nil {
			return err
		} else if r.unsaved {
			tx.Say("source inspection before a plan, at %s", r.Inspection.At.Format(time.RFC3339))
		}
		if err := change(tx, &r); err != nil || !r.unsaved {
			return err
		}
		return store.WriteSession(tx, recordsDir, s.id, r)
	})
}
