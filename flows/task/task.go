// Package task defines the records of tasks, deliverables and attempts, and the
// state machine that changes them. Package store keeps them in the ledger, and
// package standing describes them to the user.
package task

import (
	"crypto/rand"
	"encoding/hex"
	"slices"
	"time"

	"git-dst/flows/task/plan"
	"git-dst/isolate/provider"
	"git-dst/isolate/relay"
	"git-dst/routing"
)

// ID names a task: eight random hexadecimal digits.
type ID string

// IDLength is the length of a whole ID.
const IDLength = 8

// NewID returns a random ID.
func NewID() ID {
	var raw [IDLength / 2]byte
	rand.Read(raw[:])
	return ID(hex.EncodeToString(raw[:]))
}

// Task is one request and its plan.
type Task struct {
	ID             ID                  `json:"id"`
	Title          string              `json:"title"`
	Worktree       string              `json:"worktree,omitempty"` // empty for the main one
	Session        string              `json:"session,omitempty"`  // the coordinating agent's, if one made it
	PlanFile       string              `json:"plan_file,omitempty"`
	Classification plan.Classification `json:"classification,omitempty"`
	SmallEvidence  string              `json:"small_evidence,omitempty"`
	Grants         Grants              `json:"grants,omitzero"`
	Approval       *Approval           `json:"approval,omitempty"` // if its plan asked for one
	Created        time.Time           `json:"created"`
	Closed         time.Time           `json:"closed,omitzero"`
	Coordinator    provider.Usage      `json:"coordinator_tokens,omitzero"` // zero if unknown
	Experiment     *Experiment         `json:"experiment,omitempty"`
	HeldUp         string              `json:"held_up,omitempty"` // what its queued work last had to wait for
	Deliverables   []*Deliverable      `json:"deliverables"`

	Advice []string `json:"-"` // routing's, for whoever has just registered the plan
	judged bool     // since it was loaded
}

// Deliverable is one entry of a plan, and what has become of it.
type Deliverable struct {
	Plan plan.Deliverable `json:"-"` // kept apart, as it is large and seldom changes

	Name        string           `json:"name"`
	Executor    routing.Executor `json:"executor"`               // resolved; never auto
	KeptBecause []routing.Reason `json:"kept_because,omitempty"` // why routing left it with the coordinator
	State       State            `json:"state"`
	Grants      Grants           `json:"grants,omitzero"`    // beyond its task's
	Stop        Event            `json:"stop,omitempty"`     // Halt or Cancel, asked of its running attempt
	Feedback    string           `json:"feedback,omitempty"` // for the next attempt
	Messages    []Message        `json:"messages,omitempty"` // for running attempts
	Attempts    []*Attempt       `json:"attempts,omitempty"`
	Verdicts    []Verdict        `json:"verdicts,omitempty"`

	FormerChecks []string `json:"former_checks,omitempty"` // that were replaced after a result existed

	Begun      bool     `json:"begun,omitempty"`      // the coordinator has written for it since routing kept it
	Integrated []string `json:"integrated,omitempty"` // the files of its write_scope that the gate let it write
	Dispatches []string `json:"dispatches,omitempty"` // the tool calls that gave it to a native agent
}

// Ref is the ID of one of t's deliverables.
func (t *Task) Ref(d *Deliverable) string { return string(t.ID) + "/" + d.Name }

// Get returns the named deliverable, or nil.
func (t *Task) Get(name string) *Deliverable {
	if i := slices.IndexFunc(t.Deliverables, func(d *Deliverable) bool { return d.Name == name }); i >= 0 {
		return t.Deliverables[i]
	}
	return nil
}

// Any reports whether some deliverable is in one of states.
func (t *Task) Any(states ...State) bool {
	return slices.ContainsFunc(t.Deliverables, func(d *Deliverable) bool { return d.In(states...) })
}

// Spend is what all of t's attempts have used.
func (t *Task) Spend() (total relay.Spend) {
	for _, d := range t.Deliverables {
		total = total.Add(d.Spend())
	}
	return total
}

// Judged reports whether t has had a verdict since it was loaded.
func (t *Task) Judged() bool { return t.judged }

// Finished reports whether nothing in t needs anyone any more.
func (t *Task) Finished() bool {
	// A person's lone question, or a run that changed nothing, leaves nothing to review.
	if d := t.Deliverables[0]; len(t.Deliverables) == 1 && t.Session == "" && d.In(Ready, Failed) {
		return !d.HoldsWork()
	}
	return !slices.ContainsFunc(t.Deliverables, (*Deliverable).Open)
}

// ClosedByItself reports whether t closed with no verdict, as a question does.
func (t *Task) ClosedByItself() bool {
	return !t.Closed.IsZero() && slices.ContainsFunc(t.Deliverables, (*Deliverable).Open)
}

// In reports whether d is in one of states.
func (d *Deliverable) In(states ...State) bool { return slices.Contains(states, d.State) }

// Open reports whether d has no final verdict.
func (d *Deliverable) Open() bool { return !d.In(Accepted, Rejected, Cancelled) }

// Active reports whether d has been asked for and has not stopped.
func (d *Deliverable) Active() bool { return d.In(Waiting, Queued, Running) }

// ByWorker reports whether a worker does d.
func (d *Deliverable) ByWorker() bool { return d.Executor == routing.Worker }

// Underspecified reports whether a better scope or checks would let a worker have d.
func (d *Deliverable) Underspecified() bool { return routing.Underspecified(d.KeptBecause) }

// Started reports whether anything has happened that a revised plan would contradict.
func (d *Deliverable) Started() bool {
	return len(d.Attempts)+len(d.Dispatches) > 0 || !d.In(Planned, Waiting)
}

// Last returns d's latest attempt, or nil.
func (d *Deliverable) Last() *Attempt {
	if len(d.Attempts) == 0 {
		return nil
	}
	return d.Attempts[len(d.Attempts)-1]
}

// Result returns d's latest attempt that has a result, or nil.
func (d *Deliverable) Result() *Attempt {
	for _, a := range slices.Backward(d.Attempts) {
		if a.Result != "" {
			return a
		}
	}
	return nil
}

// HoldsWork reports whether a worker has changed anything for d.
func (d *Deliverable) HoldsWork() bool {
	return slices.ContainsFunc(d.Attempts, func(a *Attempt) bool {
		return a.Stat.Files > 0 || a.IgnoredCount > 0 || len(a.Dropped) > 0 || a.Kept != ""
	})
}

// Spend is what all of d's attempts have used.
func (d *Deliverable) Spend() (total relay.Spend) {
	for _, a := range d.Attempts {
		total = total.Add(a.Spend)
	}
	return total
}
