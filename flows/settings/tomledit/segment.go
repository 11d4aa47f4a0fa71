package tomledit

import (
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"git-dst/flows/settings/syntax"
)

// segment is a part of a TOML document, exactly as it was written: a header, an
// assignment, an item of an inline table, or only blanks and comments.
type segment struct {
	table toml.Key // that it is in, or that it heads
	key   toml.Key // in full; none for blanks and comments

	before, value, after string // only an assignment has the first two
}

func (s segment) String() string { return s.before + s.value + s.after }

func (s segment) isHeader() bool { return s.key != nil && s.value == "" }

type segments []segment

func (all segments) String() string {
	var text strings.Builder
	for _, s := range all {
		text.WriteString(s.String())
	}
	return text.String()
}

// statements cuts a valid document into segments.
func statements(text string) (all segments) {
	var table toml.Key
	for _, statement := range split(text, '\n') {
		if strings.HasPrefix(strings.TrimSpace(statement), "[") {
			table = lastKey(statement)
			all = append(all, segment{table: table, key: table, after: statement})
		} else {
			all = append(all, assignment(table, statement))
		}
	}
	return all
}

// items cuts s's value into segments, if it is an inline table.
func (s segment) items() (all segments, isTable bool) {
	if !strings.HasPrefix(s.value, "{") {
		return nil, false
	}
	for _, item := range split(s.value[1:len(s.value)-1], ',') {
		all = append(all, assignment(s.key, item))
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
func assignment(table toml.Key, text string) segment {
	name := until(text, "=")
	if name == text {
		return segment{table: table, after: text}
	}
	rest := strings.TrimLeft(text[len(name)+1:], " \t")
	value := strings.TrimRight(until(rest, "#,"), " \t\r\n")
	return segment{table, slices.Concat(table, ParseKey(name)), text[:len(text)-len(rest)], value, rest[len(value):]}
}

// Valid reports whether text is a TOML document.
func Valid(text string) bool { return toml.Unmarshal([]byte(text), new(map[string]any)) == nil }

// ParseKey returns the parts of a dotted key, or none if text is not one.
func ParseKey(text string) toml.Key { return lastKey(text + " = 0") }

func lastKey(document string) toml.Key {
	meta, err := toml.Decode(document, new(map[string]any))
	if keys := meta.Keys(); err == nil && len(keys) > 0 {
		return keys[len(keys)-1]
	}
	return nil
}
