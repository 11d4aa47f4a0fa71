package routing

import (
	"cmp"
	"time"

	"git-dst/routing/money"
)

// Outcome is how a review, or an attempt that never reached one, ended.
type Outcome string

// Only the first three say anything about quality.
const (
	Accepted       Outcome = "accepted"
	Rework         Outcome = "rework"
	Rejected       Outcome = "rejected"
	Infrastructure Outcome = "infrastructure"
	Cancelled      Outcome = "cancelled"
)

// Outcomes lists every outcome.
func Outcomes() []Outcome { return []Outcome{Accepted, Rework, Rejected, Infrastructure, Cancelled} }

// Cause attributes a rework or a rejection. Empty means [CauseWorker].
type Cause string

// Only CauseWorker counts against the worker.
const (
	CauseWorker      Cause = "worker"
	CauseBrief       Cause = "brief"
	CauseEnvironment Cause = "environment"
)

// Causes lists every cause.
func Causes() []Cause { return []Cause{CauseWorker, CauseBrief, CauseEnvironment} }

// Verdict is one outcome of a case.
type Verdict struct {
	Outcome Outcome   `json:"outcome"`
	Cause   Cause     `json:"cause,omitempty"`
	At      time.Time `json:"at"`
}

func (v Verdict) unmet() bool { return v.Outcome == Rework || v.Outcome == Rejected }

func (v Verdict) failure() bool { return v.unmet() && (v.Cause == "" || v.Cause == CauseWorker) }

// Case is all that one executor did on one deliverable, however many attempts
// it took. If the coordinator redoes a worker's deliverable, that is a second
// case with the same ID.
type Case struct {
	ID       string        `json:"id"`   // the deliverable's
	Card     Card          `json:"card"` // as decided; it never changes
	Executor Executor      `json:"executor"`
	Verdicts []Verdict     `json:"verdicts"`              // oldest first; only ever appended to
	Cost     *money.Amount `json:"cost_micros,omitempty"` // the total so far, rework included; nil if unknown
}

// AddCost adds to c's cost. Nil, an unknown amount, adds nothing.
func (c *Case) AddCost(more *money.Amount) {
	if more != nil {
		c.Cost = new(*more + *cmp.Or(c.Cost, new(money.Amount)))
	}
}

// Label is what a case teaches.
type Label struct {
	Success bool
	At      time.Time // when it became known
}

// Label reports what c teaches, if anything. The first failure stands whatever
// follows. Success is acceptance with no rework before it, so a case that was
// sent back for another's fault counts neither way.
func (c Case) Label() (label Label, ok bool) {
	sentBack := false
	for _, v := range c.Verdicts {
		switch {
		case v.failure():
			return Label{false, v.At}, true
		case v.unmet():
			sentBack = true
		case v.Outcome == Accepted && !sentBack && !ok:
			label, ok = Label{true, v.At}, true
		}
	}
	return label, ok
}
