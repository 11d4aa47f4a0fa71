package receipt

import (
	"fmt"
	"slices"
	"strings"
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
