package routingstore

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
	if e.Decision.Trial() { // also if it left no case, or ran on another model and so in another family
		if err := d.changeSummary(e.Decision.Card.Family(), func(s *routing.Summary) { s.EndTrial(e.Decision.ID) }); err != nil {
			return err
		}
	}
	if reflect.DeepEqual(e.Cases, cases) {
		return nil
	}
	if err := d.apply(e.Cases, (*routing.Summary).Forget); err != nil {
		return err
	}
	if err := d.apply(cases, (*routing.Summary).Record); err != nil {
		return err
	}
	e.Cases = cases
	return nil
}

// apply changes every summary that some cases inform.
func (d Draft) apply(cases []routing.Case, change func(*routing.Summary, routing.Case)) error {
	for _, whole := range cases {
		for _, c := range whole.Copies() {
			if err := d.changeSummary(c.Card.Family(), func(s *routing.Summary) { change(s, c) }); err != nil {
				return err
			}
		}
	}
	return nil
}
