package match

import (
	"slices"

	"github.com/sergi/go-diff/diffmatchpatch"

	"git-dst/flows/provenance/receipt"
)

const (
	// alone is the weight from which a distinct line is recognised wherever it stands.
	alone = 10
	// mostEdited is how many distinct lines in a row may be missing from a stretch that was edited, not replaced.
	mostEdited = 2
)

// alignment maps the numbers of a receipt's lines, written or context, to those they have in some text.
type alignment map[int]int

// align finds f's lines in text. Lines that are distinct on both sides are
// anchors. Any other line, such as a brace or a blank, counts only where its
// neighbours leave no doubt about which one it is.
func align(f *receipt.File, text *receipt.Text) alignment {
	a := aligner{text: text, placed: alignment{}, taken: map[int]bool{}}
	anchors := make([][]point, len(f.Hunks))
	for n, h := range f.Hunks {
		a.hunk = h
		for _, p := range a.anchors() {
			if !a.taken[p.line] { // a forged receipt may call two alike lines distinct
				a.place(p)
				anchors[n] = append(anchors[n], p)
			}
		}
	}
	for n, h := range f.Hunks {
		a.hunk = h
		left := point{-1, nowhere}
		for _, right := range append(anchors[n], point{len(h.Prints), nowhere}) {
			if right.i > left.i+1 {
				a.fill(left, right)
			}
			left = right
		}
	}
	return a.placed
}

type aligner struct {
	hunk   receipt.Hunk
	text   *receipt.Text
	placed alignment
	taken  map[int]bool
}

// point pairs the hunk's i'th line with a line of the text.
type point struct{ i, line int }

// nowhere is the line of the points just outside a hunk.
const nowhere = -1 << 30

func (a *aligner) place(p point) { a.placed[a.hunk.At+p.i], a.taken[p.line] = p.line, true }

func (a *aligner) same(p point) bool {
	return p.i >= 0 && p.i < len(a.hunk.Prints) && p.line >= 0 && p.line < len(a.text.Prints) &&
		a.hunk.Prints[p.i] == a.text.Prints[p.line]
}

func (a *aligner) anchors() (sure []point) {
	var all []point
	for i, p := range a.hunk.Prints {
		if line, ok := a.text.Only(p); ok && a.hunk.Distinct(i) {
			all = append(all, point{i, line})
		}
	}
	for n, p := range all {
		inOrder := n > 0 && n < len(all)-1 && all[n-1].line < p.line && p.line < all[n+1].line
		if inOrder || a.text.Edge(p.line) || a.text.Weights[p.line] >= alone ||
			a.same(point{p.i - 1, p.line - 1}) || a.same(point{p.i + 1, p.line + 1}) {
			sure = append(sure, p)
		}
	}
	return sure
}

// fill places the lines between two anchors, working inward from each.
func (a *aligner) fill(left, right point) {
	bounded := left.line != nowhere && left.line < right.line
	var census census
	if bounded {
		census = a.count(left.i+1, right.i, left.line+1, right.line)
	}
	size := right.i - left.i - 1
	low, high := left, right
	if left.line != nowhere {
		if !bounded {
			census = a.count(left.i+1, right.i, left.line+1, left.line+1+size)
		}
		low = a.extend(left, right.i, +1, census, a.hunk.Written(left.i))
	}
	// A closing brace belongs to what comes before it. If that was edited it is
	// still the author's; if that is gone, it closes someone else's code.
	gone := a.hunk.Anchors(low.i+1, right.i)
	if gone > mostEdited || gone > 0 && !bounded {
		return
	}
	if right.line != nowhere {
		if !bounded {
			census = a.count(left.i+1, right.i, right.line-size, right.line)
		}
		opens := gone == 0 && (left.i < 0 || !a.hunk.Written(left.i)) // the lines lead into right's, as a blank does
		high = a.extend(right, low.i, -1, census, opens && a.hunk.Written(right.i))
	}
	if bounded && low.i+1 < high.i && low.line+1 < high.line {
		a.diff(low, high, census)
	}
}

// census compares how often each line occurs in a stretch of the hunk and of the text.
type census map[receipt.Print]struct {
	surplus int  // in the text
	context bool // some in the hunk are not the author's
}

func (a *aligner) count(from, to, fromLine, toLine int) census {
	c := census{}
	for i := from; i < to; i++ {
		n := c[a.hunk.Prints[i]]
		n.surplus, n.context = n.surplus-1, n.context || !a.hunk.Written(i)
		c[a.hunk.Prints[i]] = n
	}
	for _, p := range a.text.Prints[max(fromLine, 0):min(toLine, len(a.text.Prints))] {
		if n, ok := c[p]; ok {
			n.surplus++
			c[p] = n
		}
	}
	return c
}

// extend places the lines that still follow an anchor, up to the hunk's line limit, and returns
// the last. They are attached if they belong with the anchor, and the author wrote it.
func (a *aligner) extend(anchor point, limit, step int, c census, attached bool) point {
	for last := anchor; ; {
		next := point{last.i + step, last.line + step}
		if next.i == limit || !a.same(next) || a.taken[next.line] {
			return last
		}
		// With more of its kind about, a line must be attached. With
		// fewer, the one that is left may be someone else's.
		n := c[a.hunk.Prints[next.i]]
		if a.hunk.Written(next.i) && (n.surplus > 0 && !attached || n.surplus < 0 && n.context) {
			return last
		}
		a.place(next)
		last = next
	}
}

// diff places what survives between two edits, if it is more than a stray brace.
func (a *aligner) diff(low, high point, c census) {
	const firstCode, mostCodes = 0x10000, 0x100000 // valid runes, which go-diff needs
	codes := map[receipt.Print]rune{}
	encode := func(prints receipt.Prints) []rune {
		runes := make([]rune, len(prints))
		for i, p := range prints {
			if _, ok := codes[p]; !ok {
				codes[p] = firstCode + rune(len(codes))
			}
			runes[i] = codes[p]
		}
		return runes
	}
	was, is := encode(a.hunk.Prints[low.i+1:high.i]), encode(a.text.Prints[low.line+1:high.line])
	if len(codes) > mostCodes {
		return
	}
	at := point{low.i + 1, low.line + 1}
	for _, d := range diffmatchpatch.New().DiffMainRunes(was, is, false) {
		n := len([]rune(d.Text))
		if d.Type == diffmatchpatch.DiffEqual && (n > 1 || a.text.Weights[at.line] > 0) &&
			!slices.ContainsFunc(a.hunk.Prints[at.i:at.i+n], func(p receipt.Print) bool { return c[p].surplus != 0 }) {
			for k := range n {
				if !a.taken[at.line+k] {
					a.place(point{at.i + k, at.line + k})
				}
			}
		}
		if d.Type != diffmatchpatch.DiffInsert {
			at.i += n
		}
		if d.Type != diffmatchpatch.DiffDelete {
			at.line += n
		}
	}
}
