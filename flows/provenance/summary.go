package provenance

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"git-dst/flows/provenance/receipt"
	"git-dst/gitstate/history"
)

// Summary counts the recorded lines that a range's commits added.
type Summary struct {
	Range    history.Range `json:"range"`
	Commits  int           `json:"commits"`
	Recorded int           `json:"commits_with_receipts"`
	Totals   []Total       `json:"totals"`
	Missing  int           `json:"missing_receipts"`
}

// Total is one model's part of a Summary.
type Total struct {
	Author       receipt.Author `json:"author"`
	Model        string         `json:"model,omitempty"`
	Lines        int            `json:"lines"`
	Deliverables int            `json:"deliverables"`
}

// Summarize totals by model the lines that a range's commits added.
func Summarize(ctx context.Context, dir, revisions string) (*Summary, error) {
	b, err := openWithOwn(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer b.Close()
	r, commits, err := b.Range(ctx, revisions)
	if err != nil {
		return nil, err
	}
	traced, err := b.Trace(ctx, commits, nil)
	if err != nil {
		return nil, err
	}
	summary := &Summary{Range: r, Commits: len(commits), Totals: []Total{}}
	// A line counts once, however often it is picked or reverted back.
	type written struct {
		file *receipt.File
		n    int
	}
	lines := map[*receipt.Receipt]map[written]bool{}
	for _, t := range traced {
		claims := sound(b.Subject(t.Commit), t.Claims)
		summary.Recorded += min(len(claims), 1)
		summary.Missing += b.missing(t.Commit)
		for _, c := range claims {
			if lines[c.Receipt] == nil {
				lines[c.Receipt] = map[written]bool{}
			}
			for _, p := range c.Parts {
				for _, n := range p.Brought {
					lines[c.Receipt][written{p.File, n}] = true
				}
			}
		}
	}
	totals := map[Total]Total{}
	for r, found := range lines {
		key := Total{Author: r.Author, Model: r.Model}
		totals[key] = Total{r.Author, r.Model, totals[key].Lines + len(found), totals[key].Deliverables + 1}
	}
	summary.Totals = slices.AppendSeq(summary.Totals, maps.Values(totals))
	slices.SortFunc(summary.Totals, func(a, b Total) int {
		return cmp.Or(b.Lines-a.Lines, cmp.Compare(a.Model, b.Model), cmp.Compare(a.Author, b.Author))
	})
	return summary, nil
}
