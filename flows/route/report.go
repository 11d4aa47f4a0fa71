package route

import (
	"context"
	"iter"
	"maps"
	"slices"
	"time"

	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/flows/task/routingstore"
	"git-dst/routing"
	"git-dst/routing/evidence"
	"git-dst/routing/report"
)

// open returns the book as it is now, and its settings.
func open(r *repo.Repo) (routingstore.Book, routing.Config, error) {
	s, err := r.Ledger.Read()
	if err != nil {
		return routingstore.Book{}, routing.Config{}, err
	}
	book := routingstore.Read(s)
	cfg, err := book.Config()
	return book, cfg, err
}

// Decisions returns those that were made for t, by the deliverable's name.
func Decisions(r *repo.Repo, t *task.Task) (map[string]*Decision, error) {
	book, _, err := open(r)
	if err != nil {
		return nil, err
	}
	page, err := book.Page(string(t.ID))
	decisions := map[string]*Decision{}
	for name, entry := range page.Entries {
		decisions[name] = &Decision{entry.Decision.Public()}
	}
	return decisions, err
}

// Status is routing at a glance.
type Status struct {
	Mode       routing.Mode      `json:"mode"`
	Level      routing.Level     `json:"delegation_level"`
	FullAccess bool              `json:"full_access"`
	Worker     routing.Totals    `json:"worker"`
	Admission  report.Admission  `json:"admission"`
	Sources    []evidence.Source `json:"sources"`
}

// ReadStatus returns the project's Status.
func ReadStatus(ctx context.Context, r *repo.Repo) (Status, error) {
	s, err := r.Settings(ctx, nil)
	if err != nil {
		return Status{}, err
	}
	book, cfg, err := open(r)
	if err != nil {
		return Status{}, err
	}
	summaries, err := book.Summaries()
	if err != nil {
		return Status{}, err
	}
	status := Status{Mode: cfg.Mode, Level: s.Level, FullAccess: s.MayWrite(), Admission: report.Status(summaries, cfg, time.Now())}
	for _, summary := range summaries {
		status.Worker.Add(summary.Totals)
	}
	status.Sources, err = book.Sources()
	return status, err
}

// Stats says what to delegate, at which effort, and what that has cost.
type Stats struct {
	Confidence float64            `json:"confidence"`
	Families   []report.Row       `json:"families"`
	Worker     routing.Totals     `json:"worker"`
	Metered    routingstore.Spend `json:"metered"`
}

// ReadStats returns the project's Stats.
func ReadStats(r *repo.Repo) (Stats, error) {
	book, cfg, err := open(r)
	if err != nil {
		return Stats{}, err
	}
	summaries, err := book.Summaries()
	if err != nil {
		return Stats{}, err
	}
	stats := Stats{Confidence: cfg.Confidence, Families: report.Stats(summaries, cfg, time.Now())}
	for _, row := range stats.Families {
		stats.Worker.Add(row.Totals)
	}
	stats.Metered, err = book.Spend()
	return stats, err
}

// Evaluation is how well acceptance was predicted.
type Evaluation = report.Evaluation

// Evaluate scores the estimator on every case that the project has had.
func Evaluate(r *repo.Repo) (Evaluation, error) {
	book, cfg, err := open(r)
	if err != nil {
		return Evaluation{}, err
	}
	var all []routing.Case
	for c, err := range cases(book) {
		if err != nil {
			return Evaluation{}, err
		}
		all = append(all, c)
	}
	return report.Evaluate(all, cfg), nil
}

// cases yields the project's own cases, reading one task at a time.
func cases(book routingstore.Book) iter.Seq2[routing.Case, error] {
	return func(yield func(routing.Case, error) bool) {
		for page, err := range book.Pages() {
			if err != nil {
				yield(routing.Case{}, err)
				return
			}
			for _, name := range slices.Sorted(maps.Keys(page.Entries)) {
				for _, c := range page.Entries[name].Cases {
					if !yield(c, nil) {
						return
					}
				}
			}
		}
	}
}
