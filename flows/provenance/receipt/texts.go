package receipt

import (
	"bytes"
	"cmp"

	"git-dst/gitstate/object"
)

// Texts fingerprints a repository's blobs, and remembers the latest: what one
// commit leaves, the next finds. No blob is an empty file. So is one that
// cannot be read, and Err says why.
type Texts struct {
	objects object.Store
	known   map[object.ID]*blob
	size    int
	err     error
}

type blob struct {
	content []byte
	text    *Text // made when first needed
}

// NewTexts returns the Texts of some objects.
func NewTexts(objects object.Store) *Texts {
	return &Texts{objects: objects, known: map[object.ID]*blob{}}
}

// Text returns a blob's fingerprints.
func (t *Texts) Text(id object.ID) *Text {
	b := t.read(id)
	if b.text == nil {
		b.text = fingerprint(b.content)
	}
	return b.text
}

// Gains returns how many more of each line one blob has than another. It costs
// little where they differ in one place.
func (t *Texts) Gains(from, to object.ID) map[Print]int {
	before, after := differing(t.read(from).content, t.read(to).content)
	gains := map[Print]int{}
	for p := range prints(after) {
		gains[p]++
	}
	for p := range prints(before) {
		gains[p]--
	}
	return gains
}

// differing returns two texts less the lines that both start or end with.
func differing(a, b []byte) (_, _ []byte) {
	start, end := 0, 0
	for start < len(a) && start < len(b) && a[start] == b[start] {
		start++
	}
	start = bytes.LastIndexByte(a[:start], '\n') + 1
	a, b = a[start:], b[start:]
	for end < len(a) && end < len(b) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	_, shared, _ := bytes.Cut(a[len(a)-end:], []byte("\n"))
	return a[:len(a)-len(shared)], b[:len(b)-len(shared)]
}

func (t *Texts) read(id object.ID) *blob {
	const mostBytes, fewest = 16 << 20, 8 // a few files are compared at once, however large
	if b := t.known[id]; b != nil {
		return b
	}
	b := new(blob)
	if id != "" {
		content, err := t.objects.Read(id)
		b.content, t.err = textOf(content), cmp.Or(t.err, err)
	}
	if t.size += len(b.content); t.size > mostBytes && len(t.known) > fewest {
		clear(t.known)
		t.size = len(b.content)
	}
	t.known[id] = b
	return b
}

// Err returns the first failure to read a blob.
func (t *Texts) Err() error { return t.err }
