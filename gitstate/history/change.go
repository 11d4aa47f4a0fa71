package history

import (
	"cmp"
	"strings"

	"git-dst/gitstate/object"
)

// Change is a file that differs between two trees. An empty ID is no file.
type Change struct {
	Path     string
	From     string // the old path, if it was renamed
	Old, New object.ID
	Merged   []object.ID // in a merge, the file in each parent after the first
}

// Olds returns the file in every parent.
func (c Change) Olds() []object.ID { return append([]object.ID{c.Old}, c.Merged...) }

// OldPath returns where the file was before.
func (c Change) OldPath() string { return cmp.Or(c.From, c.Path) }

var rawDiff = []string{"-z", "--raw", "--no-abbrev", "--find-renames", "--ignore-submodules=all"}

// parseChanges reads raw diff records, and returns those that follow them.
func parseChanges(records []string) (changes []Change, rest []string) {
	if len(records) > 0 && records[0] == "" { // a merge's start with it
		records = records[1:]
	}
	for len(records) > 1 && strings.HasPrefix(strings.TrimPrefix(records[0], "\n"), ":") {
		f := strings.Fields(records[0]) // a mode for each side, an ID for each, and the status
		ids, status := f[len(f)/2:len(f)-1], f[len(f)-1]
		c := Change{Path: records[1], Old: UnlessNull(ids[0]), New: UnlessNull(ids[len(ids)-1])}
		for _, id := range ids[1 : len(ids)-1] {
			c.Merged = append(c.Merged, UnlessNull(id))
		}
		if records = records[2:]; status[0] == 'R' && c.Merged == nil {
			c.From, c.Path, records = c.Path, records[0], records[1:]
		}
		changes = append(changes, c)
	}
	return changes, records
}

// UnlessNull returns id, or nothing if it is the all-zero ID by which Git says "no object".
func UnlessNull(id string) object.ID {
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return object.ID(id)
}
