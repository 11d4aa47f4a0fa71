package task

import "git-dst/routing"

// Cases returns, for routing to learn from, what the worker did on d, and what the coordinator did.
func (t *Task) Cases(d *Deliverable, card routing.Card) []routing.Case {
	worker := routing.Case{ID: t.Ref(d), Card: card, Executor: routing.Worker}
	own := routing.Case{ID: t.Ref(d), Card: card, Executor: routing.Coordinator}
	worker.Card.Setup = d.Last().setup(card.Setup)
	for _, v := range d.Verdicts {
		if v.Event == Done {
			own.Verdicts = append(own.Verdicts, routing.Verdict{Outcome: routing.Accepted, At: v.At})
			own.AddCost(v.Cost)
			continue
		}
		if v.Attempt == 0 {
			continue
		}
		attempt := d.Attempts[v.Attempt-1]
		_, known := worker.Label()
		worker.Verdicts = append(worker.Verdicts, routing.Verdict{Outcome: t.outcome(v, attempt), Cause: v.Cause, At: v.At})
		if _, labelled := worker.Label(); labelled && !known { // a rework may change the model, and the label is this attempt's
			worker.Card.Setup = attempt.setup(card.Setup)
		}
	}
	var cases []routing.Case
	if spend := d.Spend(); spend.Requests > 0 {
		if !spend.Unpriced {
			worker.Cost = new(spend.Cost)
		}
		cases = append(cases, worker)
	}
	if len(own.Verdicts) > 0 && d.Executor != routing.NativeAgent {
		cases = append(cases, own)
	}
	return cases
}

// setup returns the worker that a ran on, or planned if none was chosen.
func (a *Attempt) setup(planned routing.Setup) routing.Setup {
	if a == nil || a.Model == "" {
		return planned
	}
	return routing.Setup{Runtime: string(a.Runtime), Model: a.Model, Effort: string(a.Effort)}
}

// outcome is what a verdict says of the worker that made an attempt.
func (t *Task) outcome(v Verdict, a *Attempt) routing.Outcome {
	// A rework without a word, of a result whose checks hold, only moves it to a new baseline.
	moved := v.Event == Rework && v.Reason == "" && a.Checks.Outcome() != ChecksFailed
	switch {
	case v.Event == Cancel, v.Routine, t.Experiment != nil: // the best of several says little of the next single attempt
		return routing.Cancelled
	case v.Event == Accept:
		return routing.Accepted
	case a.Failure != nil && (a.Failure.Cause != "" || a.Failure.Missing != ""),
		v.Cause == "" && (a.Failure != nil && !a.Failure.Stuck || a.Failure == nil && moved):
		return routing.Infrastructure
	case v.Event == Rework:
		return routing.Rework
	}
	return routing.Rejected
}
