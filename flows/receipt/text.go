package receipt

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"slices"
)

// Print is the fingerprint of a line, white space aside.
type Print [6]byte

// The edges of a file count as lines, so that they can place their neighbours.
var (
	top    = Print{}
	bottom = Print{0xff, 0xff, 0xff, 0xff, 0xff, 0xff}
)

// Prints are written as base64, eight characters each.
type Prints []Print

// MarshalText implements encoding.TextMarshaler.
func (p Prints) MarshalText() (text []byte, _ error) {
	for _, one := range p {
		text = base64.StdEncoding.AppendEncode(text, one[:])
	}
	return text, nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Prints) UnmarshalText(text []byte) error {
	raw, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil || len(raw)%len(Print{}) != 0 {
		return errors.New("its fingerprints are damaged")
	}
	for one := range slices.Chunk(raw, len(Print{})) {
		*p = append(*p, Print(one))
	}
	return nil
}

// Text is a file as fingerprints, indexed by line number. Line 0 is its top
// edge and the last its bottom edge. A binary file has only those.
type Text struct {
	Prints  Prints
	Weights []int // how many letters and digits each line has

	seen map[Print]occurrences
}

type occurrences struct{ count, last int }

// NewText fingerprints content.
func NewText(content []byte) *Text {
	const sniff = 8000 // as far as Git looks
	if bytes.IndexByte(content[:min(len(content), sniff)], 0) >= 0 {
		content = nil
	}
	lines := bytes.Count(content, []byte("\n")) + 3
	t := &Text{make(Prints, 0, lines), make([]int, 0, lines), make(map[Print]occurrences, lines)}
	t.add(top, 0)
	var dense []byte
	for line := range bytes.Lines(bytes.TrimPrefix(content, []byte("\uFEFF"))) {
		weight := 0
		dense = dense[:0]
		for _, b := range line {
			switch {
			case b == ' ' || b == '\t' || b == '\r' || b == '\n':
				continue
			case b >= 0x80 || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z':
				weight++
			}
			dense = append(dense, b)
		}
		sum := sha256.Sum256(dense)
		t.add(Print(sum[:]), weight)
	}
	t.add(bottom, 0)
	return t
}

func (t *Text) add(p Print, weight int) {
	t.seen[p] = occurrences{t.seen[p].count + 1, len(t.Prints)}
	t.Prints, t.Weights = append(t.Prints, p), append(t.Weights, weight)
}

// Count returns how many lines have the fingerprint p.
func (t *Text) Count(p Print) int { return t.seen[p].count }

// Only returns the line with the fingerprint p, if there is exactly one.
func (t *Text) Only(p Print) (line int, ok bool) { return t.seen[p].last, t.seen[p].count == 1 }

// Edge reports whether line is the file's top or bottom edge.
func (t *Text) Edge(line int) bool { return line == 0 || line == len(t.Prints)-1 }

// Distinct reports whether line can be told from every other by its text alone.
func (t *Text) Distinct(line int) bool {
	return t.Edge(line) || t.Weights[line] > 0 && t.Count(t.Prints[line]) == 1
}
