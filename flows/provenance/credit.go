package provenance

import (
	"maps"
	"slices"

	"git-dst/flows/provenance/receipt"
	"git-dst/gitstate/history"
)

// credit returns the lines with their authors. Git's blame follows distinct lines well,
// but its diff takes one brace or one 'return err' for another. So history says
// which receipts belong to the file, and content says which line is which.
func (t *tracer) credit() []Line {
	lines := make([]Line, len(t.appeared))
	for i, o := range t.appeared {
		lines[i] = Line{Number: o.Number, Text: o.Text, Commit: o.Commit}
		if t.binary() {
			continue
		}
		if s, ok := t.follow(o); ok {
			lines[i].take(s)
		}
	}
	offers := map[int][]source{}
	for f, had := range t.belongs {
		for line, s := range t.blocks(f, had, lines) {
			offers[line] = append(offers[line], s)
		}
	}
	for line, sources := range offers {
		if len(sources) == 1 && lines[line-1].Credit == nil {
			lines[line-1].take(sources[0])
		}
	}
	return lines
}

// follow returns a line's source according to Git, unless there is reason to doubt it.
func (t *tracer) follow(appeared history.Origin) (source, bool) {
	line := appeared.Number
	s, ok := t.source(appeared)
	t.establish(appeared)
	if ok {
		return s, t.now.Distinct(line) || t.sight(s.file).Lines[s.n] == line || t.isUnchanged(s)
	}
	moved, stray := t.moved[line]
	if !stray {
		return s, false
	}
	if s, ok = t.source(moved); !ok || !t.now.Distinct(line) || !t.onlyMoved(t.now.Prints[line], appeared, moved) {
		return s, false
	}
	t.establish(moved)
	return s, true
}

func (l *Line) take(s source) { l.Credit, l.Commit = CreditOf(s.record), s.commit }

// establish notes that the file once had all that receipts account for where a line appeared.
func (t *tracer) establish(o history.Origin) {
	at := place{o.Commit, o.Path}
	if t.established[at] {
		return
	}
	t.established[at] = true
	for _, s := range t.sources[at] {
		if t.belongs[s.file] == nil {
			t.belongs[s.file] = map[int]source{}
		}
		if _, known := t.belongs[s.file][s.n]; !known {
			t.belongs[s.file][s.n] = s
		}
	}
}

// isUnchanged reports whether the file is still as it was in a source's commit.
func (t *tracer) isUnchanged(s source) bool {
	if _, known := t.unchanged[s.blob]; !known {
		t.unchanged[s.blob] = s.commit != "" && slices.Equal(t.book.Texts.Text(s.blob).Prints, t.now.Prints)
	}
	return t.unchanged[s.blob]
}

// blocks returns the lines that stand together as they did in f, in blocks that
// either have a credited line or are too large to have been typed again by chance.
func (t *tracer) blocks(f *receipt.File, had map[int]source, lines []Line) map[int]source {
	const moveScore = 20 // as in Git
	found, now := map[int]source{}, t.sight(f).Lines
	follows := func(n int) bool { return now[n-1] != 0 && now[n] == now[n-1]+1 }
	for first := range now {
		if follows(first) {
			continue
		}
		block, weight, credited := map[int]source{}, 0, false
		for n := first; n == first || follows(n); n++ {
			if s, ok := had[n]; ok {
				block[now[n]], weight = s, weight+t.now.Weights[now[n]]
				credited = credited || lines[now[n]-1].Credit != nil && lines[now[n]-1].Receipt == s.record.ID
			}
		}
		if credited || len(block) > 1 && weight >= moveScore {
			maps.Copy(found, block)
		}
	}
	return found
}

// onlyMoved reports whether the commit where a line appeared made no more of it.
func (t *tracer) onlyMoved(p receipt.Print, appeared, from history.Origin) bool {
	s := t.subjects[appeared.Commit]
	if s == nil {
		return appeared.Path == from.Path // it is distinct, so its old place is empty
	}
	more := 0
	for _, c := range s.Changes {
		more += s.Gained(c)[p]
	}
	return more <= 0 && len(s.Changes) > 0
}
