package provenance

import (
	"context"
	"maps"
	"slices"
	"strings"

	"git-dst/flows/provenance/match"
	"git-dst/flows/provenance/receipt"
	"git-dst/gitstate/history"
	"git-dst/gitstate/object"
)

// tracer credits the lines of one file.
type tracer struct {
	book        *Book
	index       *match.Index
	now         *receipt.Text
	appeared    []history.Origin
	moved       map[int]history.Origin // by line, for the strays
	commits     map[object.ID]history.Commit
	subjects    map[object.ID]*match.Subject
	sources     map[place]map[int]source // by line
	sighted     map[*receipt.File]match.Sighting
	unchanged   map[object.ID]bool // whether a blob has the lines of now
	established map[place]bool
	belongs     map[*receipt.File]map[int]source // the receipts' lines that this file's history has had
}

func (b *Book) newTracer(ctx context.Context, appeared []history.Origin) (*tracer, error) {
	var text strings.Builder
	for _, o := range appeared {
		text.WriteString(o.Text + "\n")
	}
	t := &tracer{
		book: b, index: match.NewIndex(b.Receipts(), nil), now: receipt.NewText([]byte(text.String())),
		appeared: appeared, moved: map[int]history.Origin{}, unchanged: map[object.ID]bool{},
		commits: map[object.ID]history.Commit{}, subjects: map[object.ID]*match.Subject{},
		sources: map[place]map[int]source{}, sighted: map[*receipt.File]match.Sighting{},
		established: map[place]bool{}, belongs: map[*receipt.File]map[int]source{},
	}
	return t, t.read(ctx, appeared)
}

// read loads the commits of some lines.
func (t *tracer) read(ctx context.Context, origins []history.Origin) error {
	ids := map[object.ID]bool{}
	for _, o := range origins {
		if o.Commit != "" && t.subjects[o.Commit] == nil {
			ids[o.Commit] = true
		}
	}
	commits, err := t.book.Log(ctx, history.Only(slices.Collect(maps.Keys(ids))...))
	for _, c := range commits {
		t.commits[c.ID], t.subjects[c.ID] = c, t.book.Subject(c)
	}
	return err
}

func (t *tracer) binary() bool { return len(t.now.Prints) != len(t.appeared)+2 }

// strays returns the runs of lines that appeared together, with one among them
// that no receipt accounts for there, though some receipt has it.
func (t *tracer) strays() (spans []history.Span) {
	if t.binary() {
		return nil
	}
	first, stray := 1, false
	for i, o := range t.appeared {
		if _, ok := t.source(o); !ok && t.now.Distinct(o.Number) && t.index.Knows(t.now.Prints[o.Number]) {
			stray = true
		}
		if i+1 == len(t.appeared) || t.appeared[i+1].Commit != o.Commit {
			if stray {
				spans = append(spans, history.Span{First: first, Last: o.Number})
			}
			first, stray = o.Number+1, false
		}
	}
	return spans
}

func (t *tracer) addMoved(ctx context.Context, moved []history.Origin) error {
	for _, o := range moved {
		if o.Number <= len(t.appeared) && o.Text == t.appeared[o.Number-1].Text { // the file may have been saved meanwhile
			t.moved[o.Number] = o
		}
	}
	return t.read(ctx, moved)
}
