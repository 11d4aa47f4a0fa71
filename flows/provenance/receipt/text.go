package receipt

import (
	"bytes"
)

// Text is a file as fingerprints, indexed by line number. Line 0 is its top
// edge and the last its bottom edge. A binary file has only those.
type Text struct {
	Prints  Prints
	Weights []int // how many letters and digits each line has

	seen map[uint64]occurrences
}

type occurrences struct{ count, last int32 }

// NewText fingerprints a file.
func NewText(content []byte) *Text { return fingerprint(textOf(content)) }

// textOf returns a file less its byte order mark, or nothing if it is binary.
func textOf(content []byte) []byte {
	const sniff = 8000 // as far as Git looks
	if bytes.IndexByte(content[:min(len(content), sniff)], 0) >= 0 {
		return nil
	}
	return bytes.TrimPrefix(content, []byte("\uFEFF"))
}

func fingerprint(text []byte) *Text {
	lines := bytes.Count(text, []byte("\n")) + 3
	t := &Text{make(Prints, 0, lines), make([]int, 0, lines), make(map[uint64]occurrences, lines)}
	t.add(top, 0)
	for p, weight := range prints(text) {
		t.add(p, weight)
	}
	t.add(bottom, 0)
	return t
}

func (t *Text) add(p Print, weight int) {
	t.seen[p.key()] = occurrences{t.seen[p.key()].count + 1, int32(len(t.Prints))}
	t.Prints, t.Weights = append(t.Prints, p), append(t.Weights, weight)
}

// Count returns how many lines have the fingerprint p.
func (t *Text) Count(p Print) int { return int(t.seen[p.key()].count) }

// Only returns the line with the fingerprint p, if there is exactly one.
func (t *Text) Only(p Print) (line int, ok bool) {
	seen := t.seen[p.key()]
	return int(seen.last), seen.count == 1
}

// Edge reports whether line is the file's top or bottom edge.
func (t *Text) Edge(line int) bool { return line == 0 || line == len(t.Prints)-1 }

// Distinct reports whether line can be told from every other by its text alone.
func (t *Text) Distinct(line int) bool {
	return t.Edge(line) || t.Weights[line] > 0 && t.Count(t.Prints[line]) == 1
}
