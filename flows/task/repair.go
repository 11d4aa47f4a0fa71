package task

import (
	"cmp"
	"slices"
)

// Repair says why the plan itself sent work back.
type Repair string

// The causes of a repair.
const (
	ForChecks   Repair = "failed checks"
	ForFindings Repair = "a review's findings"
	ForNeeds    Repair = "a repair of what it builds on" // no fault of its own, so it uses no round
)

// FollowUp does what the plan allows now that d has finished: it sends failed
// checks or findings back to their author, and queues again what was built on that.
func (t *Task) FollowUp(d *Deliverable) (err error) {
	sendBack := func(author *Deliverable, cause Repair) {
		if author.State == Ready && author.repairsUsed() < author.Plan.Repairs {
			err = cmp.Or(err, t.Judge(author, Verdict{Event: Rework, Repair: cause, Reason: "for " + string(cause)}))
		}
	}
	switch a := d.Last(); {
	case d.State != Ready:
		return nil
	case d.Plan.Plans() && !t.Staged():
		return t.DismissPlanner()
	case t.Stale(d):
	case a.Checks.Outcome() == ChecksFailed:
		sendBack(d, ForChecks)
	case a.Review.Objects():
		for _, f := range a.Review.Findings {
			sendBack(t.Get(f.Deliverable), ForFindings)
		}
	}
	g := t.graph()
	for _, other := range t.Ordered(t.Deliverables...) {
		if need := g.outdatedBy(other); need != nil && other.State == Ready && need.repaired(other.Result().Baseline.Needs[need.Name]) {
			err = cmp.Or(err, t.Judge(other, Verdict{Event: Rework, Repair: ForNeeds, Routine: true, Reason: "for " + string(ForNeeds)}))
		}
	}
	return err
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
