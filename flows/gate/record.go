package gate

import (
	"errors"
	"io/fs"
	"path"
	"time"

	"git-dst/flows/scope"
	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
)

// recordLife is how long the ledger's tip remembers an idle session.
const recordLife = 30 * 24 * time.Hour

// record is what the ledger knows of a session apart from its tasks.
type record struct {
	Updated    time.Time `json:"updated"`
	Inspection event     `json:"source_inspection,omitzero"` // the latest made without a plan
	Claims     []claim   `json:"claims,omitempty"`
	Edits      []event   `json:"solo_edits,omitempty"` // the files written under this request's claims
}

type event struct {
	Of string    `json:"of"` // a tool call or a file
	At time.Time `json:"at"`
}

// claim is the coordinator's word that a request is small, or that some changes are the user's.
type claim struct {
	At    time.Time   `json:"at"`
	Why   string      `json:"why,omitempty"`
	Scope scope.Scope `json:"scope,omitempty"`
	Users scope.Scope `json:"users,omitempty"`
}

func recordPath(session string) string { return "gate/sessions/" + task.SessionFile(session) }

func readRecord(s *ledger.Snapshot, session string) (r record, err error) {
	if err = task.ReadJSON(s, recordPath(session), &r); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return r, err
}

// save writes r. A session's first record pays for itself by removing its expired neighbours.
func (r record) save(tx *ledger.Tx, session string) error {
	if shard := path.Dir(recordPath(session)); r.Updated.IsZero() {
		names, err := tx.List(shard)
		if err != nil {
			return err
		}
		for _, name := range names {
			var other record
			if task.ReadJSON(tx.Snapshot, shard+"/"+name, &other) != nil || time.Since(other.Updated) > recordLife {
				tx.Delete(shard + "/" + name)
			}
		}
	}
	r.Updated = time.Now().UTC()
	return task.WriteJSON(tx, recordPath(session), r)
}
