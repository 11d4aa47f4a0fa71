package receipt

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"iter"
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

// key is p as a number, for which maps are faster.
func (p Print) key() uint64 {
	return uint64(binary.LittleEndian.Uint32(p[:])) | uint64(binary.LittleEndian.Uint16(p[4:]))<<32
}

// prints returns each line's fingerprint, and how many letters and digits it has.
func prints(text []byte) iter.Seq2[Print, int] {
	return func(yield func(Print, int) bool) {
		var dense []byte
		for line := range bytes.Lines(text) {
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
			if sum := sha256.Sum256(dense); !yield(Print(sum[:]), weight) {
				return
			}
		}
	}
}
