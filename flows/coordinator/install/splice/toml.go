package splice

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/BurntSushi/toml"
)

// Table is the TOML table [Parent.Name]. It has no end marker, since programs
// that edit TOML put their own tables before a final comment.
type Table struct{ Parent, Name string }

// Add returns content, which does not have the table, with keys as its lines.
func (t Table) Add(content []byte, keys string) ([]byte, error) {
	for line := range strings.Lines(strings.TrimPrefix(string(content), bom)) {
		// An inline table cannot be added to, though our parser would let it pass.
		if name, _, _ := strings.Cut(line, "="); strings.TrimSpace(name) == t.Parent {
			return nil, t.unsafe()
		}
	}
	return t.checked(content, Append(content, fmt.Sprintf("[%s.%s]\n%s", t.Parent, t.Name, keys)), true)
}

// Replace returns content with another one-line value for a key of the table.
func (t Table) Replace(content []byte, key, value string) ([]byte, error) {
	var edited []byte
	inside := false
	for line := range strings.Lines(string(content)) {
		if header, ok := tableHeader(line); ok {
			inside = header == t.Parent+"."+t.Name
		} else if name, _, _ := strings.Cut(line, "="); inside && strings.TrimSpace(name) == key {
			line = name + "= " + value + newline(content)
		}
		edited = append(edited, line...)
	}
	return t.checked(content, edited, true)
}

// Remove returns content without the table and those beneath it. Comments that
// follow the table stay.
func (t Table) Remove(content []byte) ([]byte, error) {
	edited := content
	for from, to := t.find(edited); to > 0; from, to = t.find(edited) {
		edited = Cut(edited, from, to)
	}
	return t.checked(content, edited, false)
}

// find returns the span of the first of our tables, up to its last key.
func (t Table) find(content []byte) (from, to int) {
	offset := len(content) - len(bytes.TrimPrefix(content, []byte(bom)))
	for line := range strings.Lines(string(content[offset:])) {
		header, isHeader := tableHeader(line)
		switch text := strings.TrimSpace(line); {
		case isHeader && to > 0:
			return from, to
		case strings.HasPrefix(header+".", t.Parent+"."+t.Name+".") && toml.Unmarshal(content[:offset], &struct{}{}) == nil: // else it is in a string
			from, to = offset, offset+len(line)
		case to > 0 && text != "" && text[0] != '#':
			to = offset + len(line)
		}
		offset += len(line)
	}
	return from, to
}

func tableHeader(line string) (string, bool) {
	rest, ok := strings.CutPrefix(strings.TrimSpace(strings.TrimPrefix(line, bom)), "[")
	if !ok {
		return "", false
	}
	name, _, _ := strings.Cut(rest, "]")
	return strings.NewReplacer(" ", "", `"`, "", "'", "").Replace(name), true
}

// checked returns edited if a parser agrees that only the table differs.
func (t Table) checked(content, edited []byte, wanted bool) ([]byte, error) {
	before, _, err := t.others(content)
	if err != nil {
		return nil, err
	}
	after, present, err := t.others(edited)
	if err != nil || present != wanted || !reflect.DeepEqual(before, after) {
		return nil, t.unsafe()
	}
	return edited, nil
}

func (t Table) unsafe() error {
	return errors.New(t.Parent + " is written in a form that cannot be edited safely; give each of its entries a [table] header")
}

func (t Table) others(content []byte) (document map[string]any, present bool, err error) {
	document = map[string]any{}
	if err := toml.Unmarshal(content, &document); err != nil {
		return nil, false, err
	}
	if parent, ok := document[t.Parent].(map[string]any); ok {
		_, present = parent[t.Name]
		if delete(parent, t.Name); len(parent) == 0 {
			delete(document, t.Parent)
		}
	}
	return document, present, nil
}
