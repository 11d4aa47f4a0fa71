package commit

import (
	"slices"
	"strings"
	"time"

	"git-dst/flows/provenance/receipt"
	"git-dst/gitstate/ledger"
)

// Awaits reports whether a receipt of the deliverable ref awaits a commit.
func Awaits(s *ledger.Snapshot, ref string) (bool, error) {
	records, err := pendingOf(s, ref)
	return slices.ContainsFunc(records, func(r *receipt.Record) bool {
		return r.Receipt.Author == receipt.Worker && time.Since(r.Receipt.Time) <= pendingFor
	}), err
}

// Forget stops the receipts of the deliverable ref from awaiting a commit, for newer ones to take their place.
func Forget(tx *ledger.Tx, ref string) error {
	records, err := pendingOf(tx.Snapshot, ref)
	for _, r := range records {
		tx.Delete(pendingDir + "/" + string(r.ID))
	}
	return err
}

func pendingOf(s *ledger.Snapshot, ref string) (records []*receipt.Record, err error) {
	names, err := s.List(pendingDir)
	for _, name := range names {
		r, err := readPending(s, name)
		if err != nil {
			return nil, err
		}
		if r.Receipt.Task == ref {
			records = append(records, r)
		}
	}
	return records, err
}

func readPending(s *ledger.Snapshot, name string) (*receipt.Record, error) {
	line, err := s.Get(pendingDir + "/" + name)
	if err != nil {
		return nil, err
	}
	return receipt.Parse(strings.TrimSpace(string(line)))
}
