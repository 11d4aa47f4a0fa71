package settings

import (
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"git-dst/flows/settings/syntax"
)

// piece is a part of a TOML document, exactly as it was written: a header, an
// assignment, an item of an inline table, or only blanks and comments.
type piece struct {
	table toml.Key // that it is in, or that it heads
	key   toml.Key // in full; none for blanks and comments

	before, value, after string // only an assignment has the first two
}

func (p piece) String() string { return p.before + p.value + p.after }

type pieces []piece

func (all pieces) String() string {
	var text strings.Builder
	for _, p := range all {
		text.WriteString(p.String())
	}
	return text.String()
}

// statements cuts a valid document into pieces.
func statements(text string) (all pieces) {
	var table toml.Key
	for _, statement := range split(text, '\n') {
		if strings.HasPrefix(strings.TrimSpace(statement), "[") {
			table = lastKey(statement)
			all = append(all, piece{table: table, key: table, after: statement})
		} else {
			all = append(all, assignment(table, statement))
		}
	}
	return all
}

// items cuts p's value into pieces, if it is an inline table.
func (p piece) items() (all pieces, isTable bool) {
	if !strings.HasPrefix(p.value, "{") {
		return nil, false
	}
	for _, item := range split(p.value[1:len(p.value)-1], ',') {
		all = append(all, assignment(p.key, item))
	}
	return all, true
}

// split cuts text after each separator that is outside all brackets.
func split(text string, separator byte) (runs []string) {
	start := 0
	for m := range syntax.Marks(text) {
		if m.Char == separator && m.Depth == 0 {
			runs, start = append(runs, text[start:m.Offset+1]), m.Offset+1
		}
	}
	if start < len(text) {
		runs = append(runs, text[start:])
	}
	return runs
}

// until returns text up to the first of some marks that is outside all brackets.
func until(text, marks string) string {
	for m := range syntax.Marks(text) {
		if m.Depth == 0 && strings.IndexByte(marks, m.Char) >= 0 {
			return text[:m.Offset]
		}
	}
	return text
}

// assignment finds the key and the value in text, if it has them.
func assignment(table toml.Key, text string) piece {
	name := until(text, "=")
	if name == text {
		return piece{table: table, after: text}
	}
	rest := strings.TrimLeft(text[len(name)+1:], " \t")
	value := strings.TrimRight(until(rest, "#,"), " \t\r\n")
	return piece{table, slices.Concat(table, parseKey(name)), text[:len(text)-len(rest)], value, rest[len(value):]}
}

func parses(text string) bool { return toml.Unmarshal([]byte(text), new(map[string]any)) == nil }

// parseKey returns the parts of a dotted key, or none if text is not one.
func parseKey(text string) toml.Key { return lastKey(text + " = 0") }

func lastKey(document string) toml.Key {
	meta, err := toml.Decode(document, new(map[string]any))
	if keys := meta.Keys(); err == nil && len(keys) > 0 {
		return keys[len(keys)-1]
	}
	return nil
}
