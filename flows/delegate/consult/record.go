package consult

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"git-dst/gitstate/ledger"
	"git-dst/gitstate/lockwait"
	"git-dst/isolate/relay"
	"git-dst/routing/blocker"
)

const (
	// ledgerFile lists the blockers; their advice is beside it, so that finding one reads little.
	ledgerFile = "consults/blockers.json"

	// A blocker is forgotten after keptFor, or once mostKept newer ones have come.
	keptFor  = 30 * 24 * time.Hour
	mostKept = 200
)

// entry is a blocker in the ledger's list.
type entry struct {
	Client    string            `json:"client"`
	Signature blocker.Signature `json:"signature"`
	At        time.Time         `json:"at"`
	Spend     relay.Spend       `json:"spend"` // failed requests included
}

func (e entry) adviceFile() string { return "consults/" + e.Client + "+" + e.Signature.ID() + ".json" }

// record is a blocker, with the advice of each turn that it has had.
type record struct {
	entry
	Advice []string
	today  day // the client's, before this turn
}

// open returns the client's record of a blocker. Until release, the client's
// other consults wait, so that two at once cannot take one turn, or spend the same money.
func (c Client) open(ctx context.Context, sig blocker.Signature) (rec record, release func(), err error) {
	if err := c.Repo.Create(ctx); err != nil {
		return rec, nil, err
	}
	if err := os.MkdirAll(c.Repo.ConsultsDir(), 0o700); err != nil {
		return rec, nil, err
	}
	lock := flock.New(filepath.Join(c.Repo.ConsultsDir(), c.Name))
	if err := lockwait.Poll(ctx, lock, 100*time.Millisecond); err != nil {
		return rec, nil, err
	}
	release = func() { _ = lock.Unlock() }
	if rec, err = c.find(sig); err != nil {
		release()
	}
	return rec, release, err
}

func (c Client) find(sig blocker.Signature) (record, error) {
	rec := record{entry: entry{Client: c.Name, Signature: sig}}
	s, err := c.Repo.Ledger.Read()
	if err != nil {
		return rec, err
	}
	if rec.today, err = c.today(s); err != nil {
		return rec, err
	}
	var all []entry
	if err := s.ReadJSON(ledgerFile, &all); err != nil {
		return rec, err
	}
	for _, e := range all {
		if e.Client == c.Name && time.Since(e.At) < keptFor && e.Signature.Same(sig) {
			rec.entry = e
			err = s.ReadJSON(e.adviceFile(), &rec.Advice)
			break
		}
	}
	return rec, err
}

// save records what has become of a turn and all that it has spent, in place of any earlier save of that turn.
func (c Client) save(rec record, event string, spend relay.Spend) error {
	rec.At, rec.Spend = time.Now().UTC(), rec.Spend.Add(spend)
	return c.Repo.Ledger.Update(func(tx *ledger.Tx) error {
		var all []entry
		if err := tx.ReadJSON(ledgerFile, &all); err != nil {
			return err
		}
		kept := []entry{rec.entry}
		for _, e := range slices.DeleteFunc(all, func(e entry) bool { return e.adviceFile() == rec.adviceFile() }) {
			if len(kept) < mostKept && time.Since(e.At) < keptFor {
				kept = append(kept, e)
			} else {
				tx.Delete(e.adviceFile())
			}
		}
		tx.Say("consult %s: %s", rec.Signature.ID(), event)
		return errors.Join(c.charge(tx, rec.today, spend), tx.WriteJSON(ledgerFile, kept), tx.WriteJSON(rec.adviceFile(), rec.Advice))
	})
}
