package casebook

import (
	"iter"
	"reflect"

	"git-dst/routing"
)

// Page is what routing has decided and learned about one task.
type Page struct {
	Entries map[string]*Entry `json:"entries"` // by the deliverable's name
	Spend   Spend             `json:"spend,omitzero"`
}

// Entry is a deliverable's decision, and its cases as the summaries last learned them.
type Entry struct {
	Decision routing.Decision `json:"decision"`
	Cases    []routing.Case   `json:"cases,omitempty"`
}

// Page returns a task's page, which is empty until the task is routed.
func (b Book) Page(task string) (Page, error) { return load(b, sharded(tasksDir, task), Page{}) }

// Pages yields every task's page.
func (b Book) Pages() iter.Seq2[Page, error] { return each[Page](b, tasksDir) }

// PutPage replaces a task's page.
func (d Draft) PutPage(task string, p Page) error { return d.put(sharded(tasksDir, task), p) }

// Learn replaces the cases of e, there and in the summaries. The caller then puts e's page.
func (d Draft) Learn(e *Entry, cases []routing.Case) error {
	if reflect.DeepEqual(e.Cases, cases) {
		return nil
	}
	for _, c := range e.Cases {
		if err := d.ChangeSummary(c.Card.Family(), func(s *routing.Summary) { s.Forget(c) }); err != nil {
			return err
		}
	}
	for _, c := range cases {
		if err := d.ChangeSummary(c.Card.Family(), func(s *routing.Summary) { s.Record(nil, c) }); err != nil {
			return err
		}
	}
	e.Cases = cases
	if e.Decision.Trial() { // it may have run on another model than planned, and so in another family
		return d.ChangeSummary(e.Decision.Card.Family(), func(s *routing.Summary) { s.EndTrial(e.Decision.ID) })
	}
	return nil
}
