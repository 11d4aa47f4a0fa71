package provenance

import (
	"context"
	"maps"
	"slices"
	"strings"

	"git-dst/flows/match"
	"git-dst/flows/receipt"
	"git-dst/gitstate/history"
	"git-dst/gitstate/object"
)

// tracer credits the lines of one file.
type tracer struct {
	book     *Book
	index    *match.Index
	now      *receipt.Text
	commits  map[object.ID]history.Commit
	subjects map[object.ID]*match.Subject
	sources  map[place]map[int]source // by line
	sighted  map[*receipt.File]match.Sighting
}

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
	blob   object.ID // the committed file that it was found in
}

func (b *Book) newTracer(ctx context.Context, appeared, moved []history.Origin) (*tracer, error) {
	var text strings.Builder
	for _, o := range appeared {
		text.WriteString(o.Text + "\n")
	}
	t := &tracer{
		b, match.NewIndex(b.Receipts()), receipt.NewText([]byte(text.String())), map[object.ID]history.Commit{},
		map[object.ID]*match.Subject{}, map[place]map[int]source{}, map[*receipt.File]match.Sighting{},
	}
	ids := map[object.ID]bool{}
	for _, o := range slices.Concat(appeared, moved) {
		ids[o.Commit] = true
	}
	delete(ids, "")
	commits, err := b.Log(ctx, history.Only(slices.Collect(maps.Keys(ids))...))
	for _, c := range commits {
		t.commits[c.ID], t.subjects[c.ID] = c, b.Subject(c)
	}
	return t, err
}

func (t *tracer) missing() (n int) {
	for _, c := range t.commits {
		for _, trailer := range receipt.Trailers(c.Message) {
			if t.book.Find(trailer, c.ID) == nil {
				n++
			}
		}
	}
	return n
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
	others := t.index.Candidates(s, c.Time, func(change history.Change) bool { return change.Path == path })
	claims, _ := s.Claims(t.book.Pointed(c.ID, c.Message), others) // the subject keeps its error
	for _, claim := range sound(s, claims) {
		for _, p := range claim.Parts {
			for n, line := range p.Lines {
				if p.Change.Path == path {
					found[line] = source{claim.Record, p.File, n, p.Change.New}
				}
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

// credit returns the credit for a line. Git's diff may take one brace for
// another, so a line that is not distinct must also stand where it stood.
func (t *tracer) credit(line int, o history.Origin) *Credit {
	s, ok := t.source(o)
	if !ok || line >= len(t.now.Prints)-1 {
		return nil
	}
	if t.now.Distinct(line) || t.sight(s.file).Lines[s.n] == line {
		return CreditOf(s.record)
	}
	if then := t.subjects[o.Commit].Text(s.blob).Prints; o.Line+1 < len(then) && slices.Equal(then[o.Line-1:o.Line+2], t.now.Prints[line-1:line+2]) {
		return CreditOf(s.record)
	}
	return nil
}

// followMoves credits blocks that were moved: a distinct line that its commit
// also took away somewhere, and the neighbours that came with it.
func (t *tracer) followMoves(lines []Line, appeared, moved []history.Origin) {
	adopt := func(i int) bool {
		s, ok := t.source(moved[i])
		if ok = ok && lines[i].Credit == nil && moved[i] != appeared[i]; ok {
			lines[i].Credit, lines[i].Commit = CreditOf(s.record), moved[i].Commit
		}
		return ok
	}
	for i := range min(len(lines), len(t.now.Prints)-2) {
		if _, ok := t.source(moved[i]); !ok || moved[i] == appeared[i] || !t.now.Distinct(i+1) ||
			!t.onlyMoved(t.now.Prints[i+1], appeared[i], moved[i]) || !adopt(i) {
			continue
		}
		for _, step := range []int{-1, 1} {
			for j := i + step; j >= 0 && j < len(lines) && !t.now.Distinct(j+1) &&
				moved[j].Commit == moved[i].Commit && moved[j].Line-j == moved[i].Line-i && adopt(j); {
				j += step
			}
		}
	}
}

// onlyMoved reports whether the commit where a line appeared made no more of it.
func (t *tracer) onlyMoved(p receipt.Print, appeared, from history.Origin) bool {
	s := t.subjects[appeared.Commit]
	if s == nil {
		return appeared.Path == from.Path // it is distinct, so its old place is empty
	}
	more := 0
	for _, c := range s.Changes {
		more += s.Text(c.New).Count(p) - s.Text(c.Old).Count(p)
	}
	return more <= 0 && len(s.Changes) > 0
}
