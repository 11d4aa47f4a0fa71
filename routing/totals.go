package routing

import (
	"fmt"

	"git-dst/routing/money"
)

// Totals count cases and what they cost, with no weights.
type Totals struct {
	Accepted   int          `json:"accepted"`
	Failed     int          `json:"failed"`
	Unlabelled int          `json:"unlabelled"`
	Unpriced   int          `json:"unpriced"` // cases whose cost is unknown
	Spent      money.Amount `json:"spent_micros"`
}

// String sums t up for people.
func (t Totals) String() string {
	return fmt.Sprintf("%d accepted, %d sent back or rejected, %d unlabelled; %s", t.Accepted, t.Failed, t.Unlabelled, t.Cost())
}

// Cost is what was spent, as exactly as it is known.
func (t Totals) Cost() string {
	if t.Unpriced > 0 {
		return "at least " + t.Spent.Exact()
	}
	return t.Spent.Exact()
}

// Add adds u to t.
func (t *Totals) Add(u Totals) { t.add(u, 1) }

func (t *Totals) add(u Totals, sign int) {
	t.Accepted += sign * u.Accepted
	t.Failed += sign * u.Failed
	t.Unlabelled += sign * u.Unlabelled
	t.Unpriced += sign * u.Unpriced
	t.Spent += money.Amount(sign) * u.Spent
}

// Totals counts c alone.
func (c Case) Totals() Totals {
	var t Totals
	switch label, ok := c.Label(); {
	case !ok:
		t.Unlabelled = 1
	case label.Success:
		t.Accepted = 1
	default:
		t.Failed = 1
	}
	if c.Cost == nil {
		t.Unpriced = 1
	} else {
		t.Spent = *c.Cost
	}
	return t
}
