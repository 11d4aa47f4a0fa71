package task

import (
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/isolate/relay"
	"git-dst/routing/experiment"
	"git-dst/routing/money"
)

// Experiment makes a task's deliverables alternatives: tries at the same work,
// kept in order of rank, of which at most one is accepted.
type Experiment struct {
	Month    string       `json:"month"` // whose budget pays
	Reserved money.Amount `json:"reserved_micros"`
}

// Cap lowers the limit on a task's spending to its reservation, if it has one.
// That is money, so it allows nothing on a model without a price.
func (t *Task) Cap(limit relay.Limit) relay.Limit {
	if t.Experiment == nil {
		return limit
	}
	return relay.Limit{Cost: min(limit.Cost, t.Experiment.Reserved)}
}

// OneAlternative narrows a selection in an experiment to one try: the named one, or the best.
func (s Selection) OneAlternative(t *Task) (Selection, error) {
	switch {
	case t.Experiment == nil:
	case len(s.Names) == 0:
		s.Names = []string{t.Deliverables[0].Name}
	case len(s.Deliverables(t)) > 1:
		return s, fault.BadInput.Errorf("%s are tries at the same work; nothing was changed", fault.Some(s.Names)).Next(next.Do("accept one of them"))
	}
	return s, nil
}

// RankTries puts the tries of an experiment in order, the best first.
func (t *Task) RankTries() {
	slices.SortStableFunc(t.Deliverables, func(a, b *Deliverable) int { return experiment.Compare(a.try(), b.try()) })
}

// try is d as the ranking sees it.
func (d *Deliverable) try() experiment.Attempt {
	a := d.Result()
	switch {
	case d.State == Accepted:
		return experiment.Attempt{Standing: experiment.Chosen}
	case d.State != Ready || a == nil || d.Plan.Kind.Writes() && a.Stat.Files == 0:
		return experiment.Attempt{Standing: experiment.Unfinished}
	}
	try := experiment.Attempt{Standing: experiment.Unchecked, ChangedLines: a.Stat.Added + a.Stat.Removed, Cost: d.Spend().Cost}
	if a.Checks.Outcome() == Unchecked {
		return try
	}
	try.Standing = experiment.ChecksPassed
	for _, run := range a.Checks.Runs {
		if run.Passed() {
			try.Passed++
		} else {
			try.Standing = experiment.ChecksFailed
		}
	}
	return try
}
