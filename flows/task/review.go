package task

import (
	"fmt"
	"slices"
)

// Review is a reviewer's judgement of the deliverables that it needs. It is a
// model's text, and never stands in for a check or for the user's verdict.
type Review struct {
	Verdict  Opinion   `json:"verdict"`
	Findings []Finding `json:"findings,omitempty"`
}

// Opinion sums up a review.
type Opinion string

// The opinions.
const (
	Pass   Opinion = "pass"
	Revise Opinion = "revise"
)

// Finding is one thing that a reviewer found wrong.
type Finding struct {
	Deliverable string `json:"deliverable"`
	Severity    string `json:"severity"` // low, medium, high or blocker
	File        string `json:"file,omitempty"`
	Line        int    `json:"line,omitempty"`
	Problem     string `json:"problem"`
	Fix         string `json:"fix,omitempty"`
}

func (f Finding) String() string {
	text := f.Problem
	if f.Line > 0 {
		text = fmt.Sprintf("%s:%d: %s", f.File, f.Line, text)
	} else if f.File != "" {
		text = f.File + ": " + text
	}
	if f.Fix != "" {
		text += " Fix: " + f.Fix
	}
	return "(" + f.Severity + ") " + text
}

// Objects reports whether r, which may be nil, asks for changes.
func (r *Review) Objects() bool { return r != nil && r.Verdict == Revise }

// Findings returns what reviewers found in d's latest result. A review that was rejected or cancelled no longer counts.
func (t *Task) Findings(d *Deliverable) (findings []Finding) {
	for _, reviewer := range t.Deliverables {
		if a := reviewer.Result(); a != nil && a.Review != nil && !reviewer.In(Rejected, Cancelled) && a.Baseline.Needs[d.Name] == d.Result().N {
			findings = append(findings, slices.DeleteFunc(slices.Clone(a.Review.Findings), func(f Finding) bool { return f.Deliverable != d.Name })...)
		}
	}
	return findings
}

// Disputed reports whether a review that still stands asks for changes to d's latest result.
func (t *Task) Disputed(d *Deliverable) bool {
	return slices.ContainsFunc(t.Deliverables, func(reviewer *Deliverable) bool {
		a := reviewer.Result()
		return reviewer.State == Ready && a.Review.Objects() && a.Baseline.Needs[d.Name] == d.Result().N &&
			slices.ContainsFunc(a.Review.Findings, func(f Finding) bool { return f.Deliverable == d.Name })
	})
}
