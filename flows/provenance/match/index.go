package match

import (
	"slices"
	"time"

	"git-dst/flows/provenance/receipt"
	"git-dst/gitstate/history"
)

// common is the most places that a line may be in and still point to one of them.
const common = 8

// Index finds the receipts that might account for a commit to which nothing points.
type Index struct {
	files  []indexed
	oldest time.Time
	byPath map[string][]indexed
	byLine map[receipt.Print][]indexed // built when first needed
}

type indexed struct {
	*receipt.File
	record *receipt.Record
}

// NewIndex indexes the files of receipts, less those that have been found.
func NewIndex(records []*receipt.Record, found map[*receipt.File]bool) *Index {
	x := &Index{byPath: map[string][]indexed{}}
	for _, r := range records {
		for i := range r.Receipt.Files {
			f := indexed{&r.Receipt.Files[i], r}
			if found[f.File] {
				continue
			}
			if len(x.files) == 0 || r.Receipt.Time.Before(x.oldest) {
				x.oldest = r.Receipt.Time
			}
			x.files, x.byPath[f.Path] = append(x.files, f), append(x.byPath[f.Path], f)
		}
	}
	return x
}

// Candidates returns the receipts that a commit, made at some moment, may have
// brought to their own paths or to a new file.
func (x *Index) Candidates(s *Subject, made time.Time) (found []*receipt.Record) {
	for _, c := range s.Changes {
		found = append(found, x.search(s, c, made, c.Old == "")...)
	}
	return found
}

// CandidatesAt returns the receipts that a commit may have brought to one path, from any.
func (x *Index) CandidatesAt(s *Subject, made time.Time, path string) []*receipt.Record {
	c, _ := s.Touches(path)
	return x.search(s, c, made, true)
}

func (x *Index) search(s *Subject, c history.Change, made time.Time, fromAnyPath bool) (found []*receipt.Record) {
	// Git keeps whole seconds.
	earlier := func(t time.Time) bool { return t.Unix() <= made.Unix() }
	if len(x.files) == 0 || !earlier(x.oldest) {
		return nil
	}
	for _, f := range slices.Concat(x.byPath[c.Path], x.byPath[c.From]) {
		if earlier(f.record.Receipt.Time) && s.mayBring(c, f.File) {
			found = append(found, f.record)
		}
	}
	if !fromAnyPath {
		return found
	}
	for line, gain := range s.Gained(c) {
		if gain <= 0 {
			continue
		}
		for _, f := range x.writing(line) {
			if earlier(f.record.Receipt.Time) {
				found = append(found, f.record)
			}
		}
	}
	return found
}

// mayBring reports whether a change to f's path added a line by which f could be told.
func (s *Subject) mayBring(c history.Change, f *receipt.File) bool {
	if c.New == f.After || c.New == "" { // what was deleted may have moved
		return true
	} else if len(f.Hunks) == 0 {
		return false
	}
	distinct := slices.ContainsFunc(f.Hunks, func(h receipt.Hunk) bool { return h.Anchors(0, len(h.Marks)) > 0 })
	gained := s.Gained(c)
	for _, line := range f.Written() {
		if (line.Distinct || !distinct) && gained[line.Print] > 0 {
			return true
		}
	}
	return false
}

// Knows reports whether some receipt has a line among its distinct written ones.
func (x *Index) Knows(line receipt.Print) bool { return x.lines()[line] != nil }

// writing returns the files in which a line was written and distinct, unless they are many.
func (x *Index) writing(line receipt.Print) []indexed {
	if files := x.lines()[line]; len(files) <= common {
		return files
	}
	return nil
}

// lines indexes the written lines when they are first needed.
func (x *Index) lines() map[receipt.Print][]indexed {
	if x.byLine == nil {
		x.byLine = map[receipt.Print][]indexed{}
		for _, f := range x.files {
			for _, line := range f.Written() {
				if line.Distinct {
					x.byLine[line.Print] = append(x.byLine[line.Print], f)
				}
			}
		}
	}
	return x.byLine
}
