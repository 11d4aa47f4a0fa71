package settings

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// withKey returns the document text with key set to value.
func withKey(text string, key toml.Key, value string) string {
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newline
	}
	parts, parent := statements(text), key[:len(key)-1]
	insertAt, table := -1, parent // after the last statement of the key's table, under that header
	if len(parent) == 0 {
		insertAt = 0
	}
	for i, at := range places(parts) {
		part, current := parts[i], at.table
		if found := slices.Concat(current, at.key); at.key != nil && begins(key, found) {
			name, _, _ := strings.Cut(part, "=")
			parts[i] = name + "= " + inline(valueOf(part[len(name):]), key[len(found):], value) + trailingComment(part) + newline
			return strings.Join(parts, "")
		} else if len(current) < len(parent) && begins(found, parent) && begins(parent, current) {
			insertAt, table = i+1, current // a table that dotted keys have made cannot be given a header too
		}
		if len(current) == len(parent) && begins(current, parent) {
			insertAt, table = i+1, parent
		}
	}
	line := fmt.Sprintf("%s = %s%s", key[len(table):], value, newline)
	if insertAt < 0 {
		return strings.TrimLeft(text+newline, newline) + "[" + parent.String() + "]" + newline + line
	}
	return strings.Join(slices.Insert(parts, insertAt, line), "")
}

// withoutKey returns the document text without key, and whatever is under it.
func withoutKey(text string, key toml.Key) string {
	parts := statements(text)
	for i, at := range places(parts) {
		if begins(slices.Concat(at.table, at.key), key) {
			parts[i] = ""
		}
	}
	return strings.Join(parts, "")
}

// place is the table that a statement is in, and the key that it sets; a header has none.
type place struct{ table, key toml.Key }

// places yields the index and place of each statement that is not blank or a comment.
func places(parts []string) iter.Seq2[int, place] {
	return func(yield func(int, place) bool) {
		var at place
		for i, part := range parts {
			switch trimmed := strings.TrimSpace(part); {
			case trimmed == "" || trimmed[0] == '#':
				continue
			case trimmed[0] == '[':
				header, _, _ := strings.Cut(trimmed[1:], "]")
				at.table, _ = parseKey(header)
				at.key = nil
			default:
				name, _, _ := strings.Cut(part, "=")
				at.key, _ = parseKey(name)
			}
			if !yield(i, at) {
				return
			}
		}
	}
}

// begins reports whether key is prefix, or lies under it.
func begins(key, prefix toml.Key) bool {
	same := func(a, b string) bool { return canonical(a) == canonical(b) }
	return len(prefix) <= len(key) && slices.EqualFunc(key[:len(prefix)], prefix, same)
}

// valueOf decodes what follows the key of a statement.
func valueOf(assignment string) any {
	var holder struct{ Value any }
	_, _ = toml.Decode("Value "+assignment, &holder) // what does not parse is refused before it is saved
	return holder.Value
}

// inline writes old on one line, with value at path. A nil path changes nothing.
func inline(old any, path toml.Key, value string) string {
	fields, isTable := old.(map[string]any)
	switch {
	case path != nil && len(path) == 0:
		return value
	case path == nil && !isTable:
		return literal(old)
	}
	var items []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		var rest toml.Key
		if begins(path, toml.Key{name}) {
			rest, path = path[1:], nil
		}
		items = append(items, fmt.Sprintf("%s = %s", toml.Key{name}, inline(fields[name], rest, value)))
	}
	if path != nil {
		items = append(items, fmt.Sprintf("%s = %s", path[:1], inline(nil, path[1:], value)))
	}
	return "{" + strings.Join(items, ", ") + "}"
}

// statements splits a document into runs of lines that each parse alone.
func statements(text string) (parts []string) {
	pending := ""
	for line := range strings.Lines(text) {
		if pending += line; parses(pending) {
			parts, pending = append(parts, pending), ""
		}
	}
	return append(parts, pending)
}

func trailingComment(statement string) string {
	statement = strings.TrimRight(statement, "\r\n")
	for i, c := range statement {
		if c == '#' && parses(statement[:i]) {
			return statement[len(strings.TrimRight(statement[:i], " \t")):]
		}
	}
	return ""
}

func parses(text string) bool { return toml.Unmarshal([]byte(text), new(map[string]any)) == nil }
