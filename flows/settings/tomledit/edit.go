// Package tomledit changes one key or table of a TOML document and leaves every other byte
// as it was written, since the documents are the user's: our settings, and an agent's.
// Its functions take a document that is Valid.
package tomledit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

const bom = "\uFEFF"

// Editor edits documents. The zero Editor takes each key exactly as it is spelt.
type Editor struct {
	// Canonical returns the one spelling of a key, if the document's reader forgives others.
	Canonical func(toml.Key) toml.Key
}

// Set returns text with key set to value, which is written as TOML.
func (e Editor) Set(text string, key toml.Key, value string) string {
	body := strings.TrimPrefix(text, bom)
	all := statements(body)
	if !e.replace(all, key, value) {
		all = statements(e.Unset(body, key)) // it may name a table
		all = e.insert(all, key, value, newlineOf(body))
	}
	return strings.TrimSuffix(text, body) + all.String()
}

// Prepend returns text with items, which are written as TOML, at the start of the list that key
// names. The rest of the list keeps its layout and comments. If no statement gives key a list, nothing changes.
func (e Editor) Prepend(text string, key toml.Key, items ...string) string {
	body := strings.TrimPrefix(text, bom)
	all := statements(body)
	for i, s := range all {
		if rest, isList := strings.CutPrefix(s.value, "["); isList && len(s.key) == len(key) && e.HasPrefix(key, s.key) {
			all[i].value = "[" + strings.Join(append(slices.Clip(items), rest), ", ")
		}
	}
	return strings.TrimSuffix(text, body) + all.String()
}

// Unset returns text without key and whatever is under it.
func (e Editor) Unset(text string, key toml.Key) string {
	body := strings.TrimPrefix(text, bom)
	return strings.TrimSuffix(text, body) + e.remove(statements(body), key).String()
}

// HasPrefix reports whether key is prefix, or lies under it.
func (e Editor) HasPrefix(key, prefix toml.Key) bool {
	if len(prefix) > len(key) {
		return false
	}
	if key = key[:len(prefix)]; e.Canonical != nil {
		key, prefix = e.Canonical(key), e.Canonical(prefix)
	}
	return slices.Equal(key, prefix)
}

func newlineOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// replace changes the assignment that holds key, and reports whether there is one.
func (e Editor) replace(all segments, key toml.Key, value string) bool {
	for i, s := range all {
		if s.value == "" || !e.HasPrefix(key, s.key) {
			continue
		}
		items, isTable := s.items()
		switch rest := key[len(s.key):]; {
		case len(rest) == 0:
			all[i].value = value
		case isTable && e.replace(items, key, value):
			all[i].value = "{" + items.String() + "}"
		default:
			all[i].value = "{" + e.remove(items, key).addItem(fmt.Sprintf("%s = %s", rest, value)) + "}"
		}
		return true
	}
	return false
}

// addItem returns the inside of an inline table with one item more.
func (all segments) addItem(item string) string {
	for i, s := range slices.Backward(all) {
		if s.value != "" {
			all[i].value += ", " + item
			return all.String()
		}
	}
	return item + all.String()
}

// insert adds key after the last statement of its table, or else under a new header at the end.
func (e Editor) insert(all segments, key toml.Key, value, newline string) segments {
	parent := key[:len(key)-1]
	at, table := -1, parent
	if len(parent) == 0 {
		at = 0
	}
	for i, s := range all {
		// Dotted keys make a table too, and it cannot then be given a header.
		if s.key != nil && e.HasPrefix(s.key, parent) && e.HasPrefix(parent, s.table) {
			at, table = i+1, s.table
		}
	}
	added := fmt.Sprintf("%s = %s%s", key[len(table):], value, newline)
	if at < 0 {
		at, added = len(all), fmt.Sprintf("[%s]%s%s", parent, newline, added)
		if len(all) > 0 && strings.TrimSpace(all[at-1].String()) != "" {
			added = newline + added
		}
	}
	if at > 0 && !strings.HasSuffix(all[at-1].after, "\n") {
		added = newline + added
	}
	return slices.Insert(all, at, segment{after: added})
}

// remove drops what sets key or anything under it. Comments on lines of their own stay.
func (e Editor) remove(all segments, key toml.Key) segments {
	for i, s := range all {
		if s.key != nil && e.HasPrefix(s.key, key) {
			all[i] = segment{after: s.before[:strings.LastIndexByte(s.before, '\n')+1]}
		} else if items, isTable := s.items(); isTable && e.HasPrefix(key, s.key) {
			if old, left := items.String(), e.remove(items, key).String(); left != old {
				all[i].value = "{" + withoutSpareComma(left) + "}"
			}
		}
	}
	return all
}

// withoutSpareComma tidies the inside of an inline table that has lost an item.
func withoutSpareComma(inside string) string {
	if strings.Contains(inside, "\n") {
		return inside
	}
	return strings.Trim(inside, ", \t")
}
