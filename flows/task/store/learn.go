package store

import (
	"git-dst/flows/task"
	"git-dst/flows/task/routingstore"
	"git-dst/gitstate/ledger"
)

// conclude draws the consequences of a change to t. Save calls it, so no verdict
// is ever in the ledger without its lesson.
func conclude(tx *ledger.Tx, t *task.Task) error {
	if t.Experiment != nil {
		if err := advanceExperiment(tx, t); err != nil {
			return err
		}
	}
	if !t.Judged() && !t.Finished() {
		return nil
	}
	return learn(tx, t)
}

// learn brings routing's record up to date with t.
func learn(tx *ledger.Tx, t *task.Task) error {
	book := routingstore.Edit(tx)
	page, err := book.Page(string(t.ID))
	if err != nil {
		return err
	}
	finished := t.Finished()
	for _, d := range t.Deliverables {
		entry := page.Entries[d.Name]
		if entry == nil || d.Plan.Kind.Protected() || len(d.Verdicts)+len(entry.Cases) == 0 && !finished {
			continue
		}
		if err := book.Learn(entry, t.Cases(d, entry.Decision.Card)); err != nil {
			return err
		}
	}
	if t.Coordinator.Total() > 0 {
		if err := book.Meter(&page, bothSpends(t)); err != nil {
			return err
		}
	}
	return book.PutPage(string(t.ID), page)
}

func bothSpends(t *task.Task) routingstore.Spend {
	workers := t.Spend()
	s := routingstore.Spend{Tasks: 1, CoordinatorTokens: t.Coordinator.Total(), WorkerTokens: workers.Usage.Total(), WorkerCost: workers.Cost}
	if workers.Unpriced {
		s.Unpriced = 1
	}
	return s
}
