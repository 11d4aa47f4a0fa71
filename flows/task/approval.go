package task

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"time"

	"git-dst/flows/task/plan"
)

// Approval is the user's consent to a plan that asked for it.
type Approval struct {
	Revision string    `json:"revision,omitempty"` // of the plan that was approved; none yet if empty
	At       time.Time `json:"at,omitzero"`
}

// Staged reports whether t's plan waits for approval. None of it can be launched
// until then, and any change to an approved plan stages it again.
func (t *Task) Staged() bool {
	unstarted := func(d *Deliverable) bool { return d.State == Planned && !d.Plan.Plans() }
	return t.Approval != nil && slices.ContainsFunc(t.Deliverables, unstarted) && t.Approval.Revision != t.Revision()
}

// Revision identifies t's plan as it is now.
func (t *Task) Revision() string {
	data, _ := json.Marshal(t.Plan()) // strings and lists of them always encode
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8]) // too long for anyone to find another plan that has it
}

// Plan returns t's plan, less the planner that proposed it.
func (t *Task) Plan() plan.Plan {
	p := plan.Plan{Title: t.Title, Classification: t.Classification, SmallEvidence: t.SmallEvidence}
	for _, d := range t.Deliverables {
		if !d.Plan.Plans() {
			p.Deliverables = append(p.Deliverables, d.Plan)
		}
	}
	return p
}

// Planner returns the deliverable that proposes t's plan, or nil.
func (t *Task) Planner() *Deliverable {
	if i := slices.IndexFunc(t.Deliverables, func(d *Deliverable) bool { return d.Plan.Plans() }); i >= 0 {
		return t.Deliverables[i]
	}
	return nil
}

// DismissPlanner closes the planner's deliverable, once its plan is under way.
func (t *Task) DismissPlanner() error {
	switch d := t.Planner(); {
	case d == nil || !d.Open():
		return nil
	case d.State == Ready:
		return t.Judge(d, Verdict{Event: Accept, Routine: true})
	default:
		return t.Judge(d, Verdict{Event: Cancel})
	}
}
