package splice

import (
	"errors"
	"fmt"

	"github.com/BurntSushi/toml"

	"git-dst/flows/settings/tomledit"
)

// Table is the TOML table [Parent.Name]. It has no end marker, since programs
// that edit TOML put their own tables before a final comment.
type Table struct{ Parent, Name string }

func (t Table) key() toml.Key { return toml.Key{t.Parent, t.Name} }

// Add returns content, which does not have the table, with keys as its lines.
func (t Table) Add(content []byte, keys string) ([]byte, error) {
	if (tomledit.Editor{}).Sealed(string(content), t.key()) {
		return nil, t.unsafe()
	}
	return t.checked(content, Append(content, fmt.Sprintf("[%s]\n%s", t.key(), keys)), true)
}

// Replace returns content with another value for a key of the table.
func (t Table) Replace(content []byte, key, value string) ([]byte, error) {
	return t.checked(content, []byte(tomledit.Editor{}.Set(string(content), append(t.key(), key), value)), true)
}

// Prepend returns content with more items at the start of a list in the table, if it has that list.
func (t Table) Prepend(content []byte, key string, items ...string) ([]byte, error) {
	return t.checked(content, []byte(tomledit.Editor{}.Prepend(string(content), append(t.key(), key), items...)), true)
}

// Remove returns content without the table and those beneath it. Comments that
// follow the table stay.
func (t Table) Remove(content []byte) ([]byte, error) {
	for edited := content; ; {
		from, to := tomledit.Editor{}.FindTable(string(edited), t.key())
		if to == 0 {
			return t.checked(content, edited, false)
		}
		edited = Cut(edited, from, to)
	}
}

// checked returns edited if a parser agrees that only the table differs, and that it is there as wanted.
func (t Table) checked(content, edited []byte, wanted bool) ([]byte, error) {
	if !tomledit.DiffersOnlyAt(string(content), string(edited), t.key()) || tomledit.Has(string(edited), t.key()) != wanted {
		return nil, t.unsafe()
	}
	return edited, nil
}

func (t Table) unsafe() error {
	return errors.New(t.Parent + " is written in a form that cannot be edited safely; give each of its entries a [table] header")
}
