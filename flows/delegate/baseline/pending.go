package baseline

import (
	"slices"
	"time"

	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
)

// Pending is a result that was accepted into a work tree and may not be committed yet.
type Pending struct {
	Ref    string    `json:"ref"`    // TASK/NAME
	Base   object.ID `json:"base"`   // its baseline's tree
	Result object.ID `json:"result"` // its tree, as the project's Git converted it
	Head   object.ID `json:"head"`   // HEAD's tree when it was accepted
	At     time.Time `json:"at"`

	Conflicted bool     `json:"conflicted,omitempty"` // it was accepted with markers
	Committed  []string `json:"committed,omitempty"`  // files that HEAD has since been seen to have
}

func pendingFile(worktree string) string { return "pending/" + store.WorktreeFile(worktree) + ".json" }

// ReadPending lists a work tree's pending results, in the order accepted.
func ReadPending(s *ledger.Snapshot, worktree string) (list []Pending, err error) {
	err = s.ReadJSON(pendingFile(worktree), &list)
	return list, err
}

// ChangePending forgets the pending results named in gone, and records or updates those in changed.
func ChangePending(tx *ledger.Tx, worktree string, gone []string, changed ...Pending) error {
	list, err := ReadPending(tx.Snapshot, worktree)
	if err != nil {
		return err
	}
	for _, p := range changed {
		if i := slices.IndexFunc(list, func(known Pending) bool { return known.Ref == p.Ref }); i >= 0 {
			list[i] = p
		} else {
			list = append(list, p)
		}
	}
	if list = slices.DeleteFunc(list, func(p Pending) bool { return slices.Contains(gone, p.Ref) }); len(list) == 0 {
		tx.Delete(pendingFile(worktree))
		return nil
	}
	return tx.WriteJSON(pendingFile(worktree), list)
}
