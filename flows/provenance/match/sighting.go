package match

import (
	"git-dst/flows/provenance/receipt"
)

// Sighting is how much of a receipt's file some text holds.
type Sighting struct {
	// Lines maps the numbers of written lines in the receipt to those in the text.
	Lines map[int]int

	wanted int // the distinct lines that were written, or all if none was distinct
	found  int // those of them that stand near a line that they stood near
	weight int // of those found
}

// Look finds in text the lines that were written in f.
func Look(f *receipt.File, text *receipt.Text) Sighting {
	placed := align(f, text)
	s := Sighting{Lines: map[int]int{}}
	var distinct, others Sighting
	for n, written := range f.Written() {
		line, held := placed[n]
		if held = held && !text.Edge(line); held {
			s.Lines[n] = line
		}
		tally := &others
		if written.Distinct {
			tally = &distinct
		}
		if tally.wanted++; held && placed.accompanied(n) {
			tally.found, tally.weight = tally.found+1, tally.weight+text.Weights[line]
		}
	}
	if distinct.wanted == 0 {
		distinct = others
	}
	distinct.Lines = s.Lines
	return distinct
}

// accompanied reports whether line n still has a neighbour, allowing for a few lines that were edited or put between.
func (a alignment) accompanied(n int) bool {
	for _, step := range []int{-1, 1} {
		for was := 1; was <= 1+mostEdited; was++ {
			if line, ok := a[n+step*was]; ok && step*(line-a[n]) > 0 && step*(line-a[n]) <= was+mostEdited {
				return true
			}
		}
	}
	return false
}

// most reports whether the text holds more than half.
func (s Sighting) most() bool { return 2*s.found > s.wanted && s.weight > 0 }

// convincing reports whether the text holds so much that chance is no explanation.
func (s Sighting) convincing() bool { return s.most() || s.found >= 3 && s.block() }

// Much reports whether the text holds enough to go on, where the content is expected.
func (s Sighting) Much() bool { return 2*s.found >= s.wanted && s.weight > 0 || s.convincing() }

// block reports whether the text holds as much as Git wants before it believes in a move between files.
func (s Sighting) block() bool {
	const copyScore = 40
	return s.weight >= copyScore
}

// whole is the sighting of f in the very file that it describes.
func whole(f *receipt.File) Sighting {
	s := Sighting{Lines: map[int]int{}, wanted: 1, found: 1, weight: 1}
	for n := range f.Written() {
		s.Lines[n] = n
	}
	return s
}
