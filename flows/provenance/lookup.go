package provenance

import (
	"maps"
	"slices"

	"git-dst/flows/provenance/receipt"
	"git-dst/gitstate/history"
	"git-dst/gitstate/object"
)

// Entry is a line of a note, or why it is no record.
type Entry struct {
	*receipt.Record
	Err error
}

func (b *Book) learn(line string) Entry {
	e, known := b.lines[line]
	if known {
		return e
	}
	e.Record, e.Err = receipt.Parse(line)
	b.lines[line] = e
	if e.Err == nil && e.Receipt != nil {
		if copies := b.copies[e.ID]; len(copies) > 0 {
			e.Receipt = copies[0].Receipt // so that its files are the same in every copy
		}
		b.copies[e.ID] = append(b.copies[e.ID], e.Record)
	}
	return e
}

func (b *Book) learnAll() {
	for _, line := range b.unread {
		b.learn(line)
	}
	b.unread = nil
}

// Note returns the lines of a commit's note.
func (b *Book) Note(commit object.ID) (entries []Entry) {
	for _, line := range b.noted[commit] {
		entries = append(entries, b.learn(line))
	}
	return entries
}

// Receipts returns some copy of every receipt.
func (b *Book) Receipts() (all []*receipt.Record) {
	b.learnAll()
	for _, id := range slices.Sorted(maps.Keys(b.copies)) {
		all = append(all, b.copies[id][0])
	}
	return all
}

// Copies returns the lines that hold one receipt, which differ in their signatures.
func (b *Book) Copies(id receipt.ID) []*receipt.Record {
	b.learnAll()
	return b.copies[id]
}

// best returns the copy of a known receipt that is well signed, or else one that is not signed.
func (b *Book) best(id receipt.ID) *receipt.Record {
	rank := func(r *receipt.Record) int {
		if !r.Signed() {
			return 1
		} else if _, err := r.Key(); err != nil {
			return 2
		}
		return 0
	}
	return slices.MinFunc(b.Copies(id), func(x, y *receipt.Record) int { return rank(x) - rank(y) })
}

func (b *Book) bestOf(records []*receipt.Record) []*receipt.Record {
	for i, r := range records {
		records[i] = b.best(r.ID)
	}
	return records
}

// Find returns the receipt that a trailer of a commit points to, or nil.
func (b *Book) Find(t receipt.Trailer, commit object.ID) *receipt.Record {
	if t.ID == "" {
		for _, e := range b.Note(commit) {
			if e.Err == nil && e.Receipt != nil && e.Receipt.Task == t.Task {
				t.ID = e.ID
			}
		}
	}
	if copies := b.Copies(t.ID); len(copies) > 0 && copies[0].Receipt.Task == t.Task {
		return b.best(t.ID)
	}
	return nil
}

// missing counts the trailers of a commit that point to no receipt.
func (b *Book) missing(c history.Commit) (n int) {
	for _, t := range receipt.Trailers(c.Message) {
		if b.Find(t, c.ID) == nil {
			n++
		}
	}
	return n
}

// Pointed returns the receipts that a commit's message and note point to.
func (b *Book) Pointed(commit object.ID, message string) (records []*receipt.Record) {
	for _, t := range receipt.Trailers(message) {
		if r := b.Find(t, commit); r != nil {
			records = append(records, r)
		}
	}
	for _, e := range b.Note(commit) {
		if e.Err == nil && e.Receipt != nil && !slices.Contains(records, b.best(e.ID)) {
			records = append(records, b.best(e.ID))
		}
	}
	return records
}
