// Package receipt owns the format of provenance notes: what a receipt claims,
// how it fingerprints lines, how it is sealed as one line, and the trailer that
// points at it. docs/receipts.md describes the same for other programs.
package receipt

import (
	"cmp"
	"iter"
	"time"

	"git-dst/gitstate/object"
)

// Author is who wrote a receipt's content.
type Author string

// The authors.
const (
	Worker      Author = "worker"
	Coordinator Author = "coordinator"
	Native      Author = "native"   // a subagent of the coordinator's
	Prepared    Author = "prepared" // uncommitted files that were given to a worker
)

// Outcome is how checks ended.
type Outcome string

// The outcomes.
const (
	Passed    Outcome = "passed"
	Failed    Outcome = "failed"
	Unchecked Outcome = "unchecked"
)

// Accepted is the verdict of every receipt: other work leaves none.
const Accepted = "accepted"

// Receipt is its accepter's claim about some content.
type Receipt struct {
	Task      string    `json:"task"` // TASK/NAME
	Attempt   int       `json:"attempt,omitempty"`
	Author    Author    `json:"author"`
	Model     string    `json:"model,omitempty"` // as the provider named it
	Effort    string    `json:"effort,omitempty"`
	Checks    Checks    `json:"checks"`
	Overrides []string  `json:"overrides,omitempty"` // the refusals that the accepter overrode
	Verdict   string    `json:"verdict"`
	By        string    `json:"by,omitempty"`  // the accepter's Git identity
	Via       string    `json:"via,omitempty"` // the agent that gave the verdict for them
	Time      time.Time `json:"time"`
	Files     []File    `json:"files,omitempty"`
}

// Checks are what was run on the content before it was accepted.
type Checks struct {
	Outcome Outcome   `json:"outcome"`
	Tree    object.ID `json:"tree,omitempty"`
	Runs    []Run     `json:"runs,omitempty"`
}

// Run is one check.
type Run struct {
	Command string `json:"command"`
	Passed  bool   `json:"passed"`
}

// File is what was done to one path. An empty ID is no file.
type File struct {
	Path   string    `json:"path"`
	From   string    `json:"from,omitempty"` // the old path, if it was renamed
	Before object.ID `json:"before,omitempty"`
	After  object.ID `json:"after,omitempty"`
	Hunks  []Hunk    `json:"hunks,omitempty"`
}

// Line is a line that an author wrote.
type Line struct {
	Print    Print
	Distinct bool
}

// Written returns the lines that the author wrote in f, by number.
func (f *File) Written() iter.Seq2[int, Line] {
	return func(yield func(int, Line) bool) {
		for _, h := range f.Hunks {
			for i, p := range h.Prints {
				if h.Written(i) && !yield(h.At+i, Line{p, h.Distinct(i)}) {
					return
				}
			}
		}
	}
}

// Size counts the lines that the author wrote in f.
func (f *File) Size() (n int) {
	for range f.Written() {
		n++
	}
	return n
}

// Size counts the lines that the author wrote.
func (r *Receipt) Size() (n int) {
	for i := range r.Files {
		n += r.Files[i].Size()
	}
	return n
}

// Paths returns the paths of r's files.
func (r *Receipt) Paths() []string {
	paths := make([]string, len(r.Files))
	for i, f := range r.Files {
		paths[i] = f.Path
	}
	return paths
}

// Waiver is a maintainer's decision that one commit's faults fail no verification.
type Waiver struct {
	Commit object.ID `json:"commit"`
	Reason string    `json:"reason"`
	By     string    `json:"by,omitempty"`
	Time   time.Time `json:"time"`
}

func (w *Waiver) String() string {
	return "waived by " + cmp.Or(w.By, "someone unnamed") + ": " + w.Reason
}
