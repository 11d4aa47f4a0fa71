package match

import (
	"slices"
	"time"

	"git-dst/flows/receipt"
	"git-dst/gitstate/history"
)

// common is the most places that a line may be in and still point to one of them.
const common = 8

// Index finds the receipts that might account for a commit to which nothing points.
type Index struct {
	records []*receipt.Record
	oldest  time.Time
	byPath  map[string][]*receipt.Record
	byLine  map[receipt.Print][]*receipt.Record // built when first needed
}

// NewIndex indexes receipts.
func NewIndex(records []*receipt.Record) *Index {
	x := &Index{records: records, byPath: map[string][]*receipt.Record{}}
	for i, r := range records {
		if i == 0 || r.Receipt.Time.Before(x.oldest) {
			x.oldest = r.Receipt.Time
		}
		for _, f := range r.Receipt.Files {
			x.byPath[f.Path] = append(x.byPath[f.Path], r)
		}
	}
	return x
}

// Candidates returns the receipts from before a moment that name a path that
// the commit changed, or that have lines of a changed file that is worth reading.
func (x *Index) Candidates(s *Subject, made time.Time, worthReading func(history.Change) bool) (found []*receipt.Record) {
	// Git keeps whole seconds.
	earlier := func(t time.Time) bool { return t.Unix() <= made.Unix() }
	if len(x.records) == 0 || !earlier(x.oldest) {
		return nil
	}
	for _, c := range s.Changes {
		found = slices.Concat(found, x.byPath[c.Path], x.byPath[c.From])
		if c.New == "" || !worthReading(c) {
			continue
		}
		shared := map[*receipt.Record]bool{}
		for _, p := range s.Text(c.New).Prints {
			for _, r := range x.lines()[p] {
				if !shared[r] {
					shared[r], found = true, append(found, r)
				}
			}
		}
	}
	return slices.DeleteFunc(found, func(r *receipt.Record) bool { return !earlier(r.Receipt.Time) })
}

// Added reports whether a change made a new file, which may be a known one under a new name.
func Added(c history.Change) bool { return c.Old == "" }

func (x *Index) lines() map[receipt.Print][]*receipt.Record {
	if x.byLine != nil {
		return x.byLine
	}
	x.byLine = map[receipt.Print][]*receipt.Record{}
	for _, r := range x.records {
		for _, f := range r.Receipt.Files {
			for _, h := range f.Hunks {
				for i, p := range h.Prints {
					if h.Written(i) && h.Distinct(i) {
						x.byLine[p] = append(x.byLine[p], r)
					}
				}
			}
		}
	}
	for p, records := range x.byLine {
		if len(records) > common {
			delete(x.byLine, p)
		}
	}
	return x.byLine
}
