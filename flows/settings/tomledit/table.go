package tomledit

import (
	"reflect"
	"strings"

	"github.com/BurntSushi/toml"
)

// FindTable returns the span of text from the first header of table, or of one beneath it, to the
// last key under that header. Comments that follow are not part of it. Without a header, to is 0.
func (e Editor) FindTable(text string, table toml.Key) (from, to int) {
	body := strings.TrimPrefix(text, bom)
	offset := len(text) - len(body)
	for _, s := range statements(body) {
		end := offset + len(s.String())
		switch {
		case s.isHeader() && to > 0:
			return from, to
		case s.isHeader() && e.HasPrefix(s.key, table):
			from, to = offset, end
		case s.key != nil && to > 0:
			to = end
		}
		offset = end
	}
	return from, to
}

// Sealed reports whether table would lie within a value, such as an inline table. TOML forbids
// adding a header for it then, though our decoder lets that pass.
func (e Editor) Sealed(text string, table toml.Key) bool {
	for _, s := range statements(strings.TrimPrefix(text, bom)) {
		if s.value != "" && e.HasPrefix(table, s.key) {
			return true
		}
	}
	return false
}

// Has reports whether text is a document that sets key, spelt exactly so.
func Has(text string, key toml.Key) bool {
	var document map[string]any
	return toml.Unmarshal([]byte(text), &document) == nil && take(document, key)
}

// DiffersOnlyAt reports whether two texts are documents that say the same, apart from key.
// It asks the decoder, so it is a check on an edit that owes nothing to the editor.
func DiffersOnlyAt(before, after string, key toml.Key) bool {
	a, b := map[string]any{}, map[string]any{}
	if toml.Unmarshal([]byte(before), &a) != nil || toml.Unmarshal([]byte(after), &b) != nil {
		return false
	}
	take(a, key)
	take(b, key)
	return reflect.DeepEqual(a, b)
}

// take removes key from table, with the tables above it that are then empty, and reports whether it was there.
func take(table map[string]any, key toml.Key) bool {
	value, found := table[key[0]]
	if len(key) == 1 {
		delete(table, key[0])
		return found
	}
	inner, isTable := value.(map[string]any)
	if !isTable {
		return false
	}
	if found = take(inner, key[1:]); len(inner) == 0 {
		delete(table, key[0])
	}
	return found
}
