package task

import (
	"slices"
)

// Repair says why the plan itself sent a deliverable back.
type Repair string

// The causes of a repair.
const (
	ForChecks   Repair = "failed checks"
	ForFindings Repair = "a review's findings"
	ForNeeds    Repair = "a repair of what it builds on" // no fault of its own, so it uses no round
)

// FollowUp does what the plan allows now that d has finished: it sends failed
// checks or findings back to their author, and queues again what was built on that.
func (t *Task) FollowUp(d *Deliverable) error {
	if d.State != Ready {
		return nil
	}
	if d.Plan.Plans() && !t.Staged() {
		return t.DismissPlanner()
	}
	authors, cause := t.atFault(d)
	for _, author := range authors {
		if author.State != Ready || author.repairsUsed() >= author.Plan.Repairs {
			continue
		}
		if err := t.sendBack(author, cause); err != nil {
			return err
		}
	}
	g := t.Graph()
	for _, other := range t.Ordered(t.Deliverables...) {
		need := g.OutdatedBy(other)
		if need == nil || other.State != Ready || !need.repaired(other.Result().Baseline.Needs[need.Name]) {
			continue
		}
		if err := t.sendBack(other, ForNeeds); err != nil {
			return err
		}
	}
	return nil
}

// atFault returns the deliverables in which d's result shows something to repair, and why.
func (t *Task) atFault(d *Deliverable) (authors []*Deliverable, cause Repair) {
	switch a := d.Last(); {
	case t.Stale(d):
	case a.Checks.Outcome() == ChecksFailed:
		return []*Deliverable{d}, ForChecks
	case a.Review.Objects():
		for _, f := range a.Review.Findings {
			authors = append(authors, t.Get(f.Deliverable))
		}
	}
	return authors, ForFindings
}

func (t *Task) sendBack(d *Deliverable, cause Repair) error {
	return t.Judge(d, Verdict{Event: Rework, Repair: cause, Routine: cause == ForNeeds, Reason: "for " + string(cause)})
}

// AwaitsRepair reports whether d waits because the plan, and no command, sent it back.
func (d *Deliverable) AwaitsRepair() bool { return d.State == Waiting && d.repaired(len(d.Attempts)) }

func (d *Deliverable) repairsUsed() (n int) {
	for _, v := range d.Verdicts {
		if v.Repair == ForChecks || v.Repair == ForFindings {
			n++
		}
	}
	return n
}

// repaired reports whether the plan sent back d's attempt n.
func (d *Deliverable) repaired(n int) bool {
	return slices.ContainsFunc(d.Verdicts, func(v Verdict) bool { return v.Attempt == n && v.Repair != "" })
}
