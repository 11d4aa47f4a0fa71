package receipt

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"git-dst/gitstate/history"
	"git-dst/gitstate/object"
)

// Hunk is a run of lines of a file as it was accepted: some that the author
// wrote, and their neighbours.
type Hunk struct {
	At int `json:"at"` // the first one's number
	// Marks has a letter for each line: w if written, c if context, and a capital if distinct.
	Marks  string `json:"marks"`
	Prints Prints `json:"prints"`
}

// Written reports whether the author wrote the hunk's i'th line.
func (h Hunk) Written(i int) bool { return h.Marks[i] == 'w' || h.Marks[i] == 'W' }

// Distinct reports whether the hunk's i'th line was distinct in its file.
func (h Hunk) Distinct(i int) bool { return h.Marks[i] == 'W' || h.Marks[i] == 'C' }

// Anchors counts the distinct lines that the author wrote, from the hunk's i'th line up to its j'th.
func (h Hunk) Anchors(i, j int) int { return strings.Count(h.Marks[i:j], "W") }

// ReadText fingerprints a blob; no blob is an empty file.
func ReadText(objects object.Store, blob object.ID) (*Text, error) {
	if blob == "" {
		return NewText(nil), nil
	}
	content, err := objects.Read(blob)
	return NewText(content), err
}

// Describe returns what was done between two trees. A line that was only moved
// or indented was not written.
func Describe(ctx context.Context, h *history.History, from, to object.ID) ([]File, error) {
	edits, err := h.Edits(ctx, from, to)
	if err != nil {
		return nil, err
	}
	removed := map[Print]bool{}
	for _, e := range edits {
		if len(e.Removed) == 0 {
			continue
		}
		before, err := ReadText(h.Objects, e.Old)
		if err != nil {
			return nil, err
		}
		for _, line := range e.Removed {
			removed[before.Prints[min(line, len(before.Prints)-1)]] = true
		}
	}
	files := make([]File, len(edits))
	for i, e := range edits {
		files[i] = File{Path: e.Path, From: e.From, Before: e.Old, After: e.New}
		if len(e.Added) == 0 {
			continue
		}
		after, err := ReadText(h.Objects, e.New)
		if err != nil {
			return nil, err
		}
		files[i].Hunks = hunks(after, written(after, e.Added, removed))
	}
	return files, nil
}

// written picks from the added lines those that were not moved. A moved block
// starts at a distinct line that was removed elsewhere, and takes its neighbours along.
func written(after *Text, added []int, removed map[Print]bool) []bool {
	mine := make([]bool, len(after.Prints))
	for _, line := range added {
		if line < len(mine)-1 {
			mine[line] = true
		}
	}
	for line := range mine {
		if !mine[line] || !after.Distinct(line) || !removed[after.Prints[line]] {
			continue
		}
		mine[line] = false
		for _, step := range []int{-1, 1} {
			for next := line + step; mine[next] && removed[after.Prints[next]]; next += step {
				mine[next] = false
			}
		}
	}
	return mine
}

func hunks(after *Text, written []bool) (all []Hunk) {
	near := slices.Clone(written)
	for line := range written {
		if written[line] {
			addContext(near, after, line, -1)
			addContext(near, after, line, +1)
		}
	}
	for line := 0; line < len(written); line++ {
		start := line
		var marks strings.Builder
		for ; line < len(written) && near[line]; line++ {
			marks.WriteByte(mark(written[line], after.Distinct(line)))
		}
		if line > start {
			all = append(all, Hunk{start, marks.String(), after.Prints[start:line]})
		}
	}
	return all
}

// addContext takes in the neighbours on one side of a line, as far as two that can anchor it.
func addContext(near []bool, after *Text, line, step int) {
	const reach = 12
	for n, anchors := 0, 0; n < reach && anchors < 2 && !after.Edge(line); n++ {
		line += step
		if near[line] = true; after.Distinct(line) {
			anchors++
		}
	}
}

func mark(written, distinct bool) byte {
	letter := byte('c')
	if written {
		letter = 'w'
	}
	if distinct {
		letter -= 'a' - 'A'
	}
	return letter
}

// Without returns f with some of its lines, the keys of lines, as mere context.
func (f File) Without(lines map[int]int) *File {
	f.Hunks = slices.Clone(f.Hunks)
	for n, h := range f.Hunks {
		marks := make([]byte, len(h.Marks))
		for i := range marks {
			_, gone := lines[h.At+i]
			marks[i] = mark(h.Written(i) && !gone, h.Distinct(i))
		}
		f.Hunks[n].Marks = string(marks)
	}
	return &f
}

// Check holds f against the two files that it names by ID. Before may be nil, if it is not at hand.
func (f *File) Check(before, after *Text) error {
	for _, h := range f.Hunks {
		for i, p := range h.Prints {
			switch line := h.At + i; {
			case line >= len(after.Prints) || after.Prints[line] != p || h.Written(i) && after.Edge(line):
				return fmt.Errorf("its fingerprint for %s:%d is not that line's", f.Path, line)
			case before != nil && h.Written(i) && after.Distinct(line) && before.Count(p) > 0:
				return fmt.Errorf("it claims %s:%d, which was there before", f.Path, line)
			}
		}
	}
	return nil
}
