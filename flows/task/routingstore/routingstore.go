// Package routingstore owns what the ledger holds for routing: its settings, a
// summary of each family, each task's decisions and cases, imported evidence
// and the experiment budget. It decides nothing. It is apart from package route
// because store.Save writes to it with every verdict.
package routingstore

import (
	"encoding/json"
	"errors"
	"io/fs"
	"iter"

	"git-dst/gitstate/ledger"
	"git-dst/routing"
	"git-dst/routing/experiment"
)

// The ledger's layout. A decision reads only the settings and two summaries.
const (
	configFile  = "routing/config.json"
	spendFile   = "routing/spend.json"
	familiesDir = "routing/families" // KEY[:2]/KEY
	monthsDir   = "routing/budget"

	// ColdDir holds what grows with history.
	ColdDir     = "casebook"
	tasksDir    = ColdDir + "/tasks" // ID[:2]/ID
	sourcesFile = ColdDir + "/sources.json"
	evidenceDir = ColdDir + "/evidence" // by SHA-256
)

// Book reads routing's records.
type Book struct {
	snapshot *ledger.Snapshot
	get      func(path string) ([]byte, error)
}

// Read returns the book as it is in s.
func Read(s *ledger.Snapshot) Book { return Book{s, s.Get} }

// Draft is the book within a transaction. It reads what it has written.
type Draft struct {
	Book
	tx *ledger.Tx
}

// Edit returns the book as tx has left it so far.
func Edit(tx *ledger.Tx) Draft { return Draft{Book{tx.Snapshot, tx.Latest}, tx} }

// load decodes a file over value. A file that is not there changes nothing.
func load[T any](b Book, path string, value T) (T, error) {
	data, err := b.get(path)
	if errors.Is(err, fs.ErrNotExist) {
		return value, nil
	} else if err != nil {
		return value, err
	}
	if err := json.Unmarshal(data, &value); err != nil {
		return value, ledger.Damaged(path, err)
	}
	return value, nil
}

func (d Draft) put(path string, value any) error {
	data, err := json.Marshal(value)
	d.tx.Put(path, append(data, '\n'))
	return err
}

func sharded(dir, name string) string { return dir + "/" + name[:2] + "/" + name }

// each yields every record of a sharded directory, one at a time.
func each[T any](b Book, dir string) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var zero T
		shards, err := b.snapshot.List(dir)
		for i := 0; err == nil && i < len(shards); i++ {
			var names []string
			names, err = b.snapshot.List(dir + "/" + shards[i])
			for _, name := range names {
				if !yield(load(b, sharded(dir, name), zero)) {
					return
				}
			}
		}
		if err != nil {
			yield(zero, err)
		}
	}
}

// Config returns the project's routing settings.
func (b Book) Config() (routing.Config, error) { return load(b, configFile, routing.DefaultConfig()) }

// PutConfig replaces the settings.
func (d Draft) PutConfig(cfg routing.Config) error { return d.put(configFile, cfg) }

// Month returns the experiments of a month, named as by experiment.MonthOf.
func (b Book) Month(name string) (experiment.Month, error) {
	return load(b, monthsDir+"/"+name, experiment.Month{})
}

// ChangeMonth applies change to the experiments of a month.
func (d Draft) ChangeMonth(name string, change func(*experiment.Month) error) error {
	month, err := d.Month(name)
	if err != nil {
		return err
	}
	if err := change(&month); err != nil {
		return err
	}
	return d.put(monthsDir+"/"+name, month)
}
