package task

import (
	"slices"
	"time"

	"git-dst/flows/fault"
	"git-dst/routing"
	"git-dst/routing/money"
)

// Verdict is a judgement of a deliverable.
type Verdict struct {
	Event     Event         `json:"verdict"` // Accept, Done, Rework, Reject or Cancel
	Attempt   int           `json:"attempt,omitempty"`
	At        time.Time     `json:"at"`
	By        string        `json:"by,omitempty"` // an agent's session; empty for a person
	Reason    string        `json:"reason,omitempty"`
	Cause     routing.Cause `json:"cause,omitempty"`       // of a rework or a rejection
	Cost      *money.Amount `json:"cost_micros,omitempty"` // the coordinator's, reported with Done
	Repair    Repair        `json:"repair,omitempty"`      // if the plan gave it
	Routine   bool          `json:"routine,omitempty"`     // no one judged the work, so routing learns nothing
	Overrides []string      `json:"overrides,omitempty"`
}

// SetCause attributes a rework or a rejection, as a user typed it.
func (v *Verdict) SetCause(text string) error {
	if v.Cause = routing.Keyword(routing.Cause(text)); !slices.Contains(routing.Causes(), v.Cause) {
		return fault.BadInput.Errorf("it is not a cause; %s", fault.Choices(routing.Causes()))
	}
	return nil
}

// SetCost reports what the coordinator spent on work that it did, in dollars as a user typed them.
func (v *Verdict) SetCost(text string) error {
	cost, err := money.Parse(text)
	v.Cost = new(cost)
	return fault.BadInput.Wrap(err)
}

// Judge applies a verdict's event to d, and records the verdict.
func (t *Task) Judge(d *Deliverable, v Verdict) error {
	if err := t.Apply(d, v.Event); err != nil {
		return err
	}
	v.At, v.Attempt = time.Now().UTC(), len(d.Attempts)
	d.Verdicts, t.judged = append(d.Verdicts, v), true
	return nil
}

// Restore takes back d's rejection, so that its result awaits a verdict again.
func (t *Task) Restore(d *Deliverable) error {
	if err := t.Apply(d, Restore); err != nil {
		return err
	}
	d.Verdicts, t.judged = d.Verdicts[:len(d.Verdicts)-1], true
	return nil
}
