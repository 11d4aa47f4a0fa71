package provenance

import (
	"slices"

	"git-dst/flows/provenance/match"
	"git-dst/flows/provenance/receipt"
	"git-dst/gitstate/history"
	"git-dst/gitstate/object"
)

// place is a file in a commit, or in the work tree.
type place struct {
	commit object.ID
	path   string
}

// source is a line of a receipt.
type source struct {
	record *receipt.Record
	file   *receipt.File
	n      int
	commit object.ID
	blob   object.ID // the file in that commit
}

// source returns the receipt's line that a line was when it appeared.
func (t *tracer) source(o history.Origin) (source, bool) {
	at := place{o.Commit, o.Path}
	if t.sources[at] == nil {
		if o.Commit == "" {
			t.sources[at] = t.uncommitted(o.Path)
		} else {
			t.sources[at] = t.committed(t.commits[o.Commit], o.Path)
		}
	}
	s, ok := t.sources[at][o.Line]
	return s, ok
}

func (t *tracer) committed(c history.Commit, path string) map[int]source {
	s, found := t.subjects[c.ID], map[int]source{}
	others := t.book.bestOf(t.index.CandidatesAt(s, c.Time, path))
	claims, _ := s.Claims(t.book.Pointed(c.ID, c.Message), others) // the book keeps its error
	for _, claim := range sound(s, claims) {
		for _, p := range claim.Parts {
			if p.Change.Path != path {
				continue
			}
			for n, line := range p.Lines {
				found[line] = source{claim.Record, p.File, n, c.ID, p.Change.New}
			}
		}
	}
	return found
}

// uncommitted finds the lines that were accepted in this clone, the latest receipt's last.
func (t *tracer) uncommitted(path string) map[int]source {
	found, records := map[int]source{}, t.book.Receipts()
	slices.SortFunc(records, func(a, b *receipt.Record) int { return a.Receipt.Time.Compare(b.Receipt.Time) })
	for _, r := range records {
		for i := range r.Receipt.Files {
			if f := &r.Receipt.Files[i]; t.book.own[r.ID] && f.Path == path && t.sight(f).Much() {
				for n, line := range t.sight(f).Lines {
					found[line] = source{record: r, file: f, n: n}
				}
			}
		}
	}
	return found
}

func (t *tracer) sight(f *receipt.File) match.Sighting {
	if _, ok := t.sighted[f]; !ok {
		t.sighted[f] = match.Look(f, t.now)
	}
	return t.sighted[f]
}
