package task

import (
	"slices"
	"time"

	"git-dst/routing/money"
)

// Charge is the cost of the attempts that started within a quarter of an hour,
// which no time zone's midnight divides.
type Charge struct {
	At        time.Time    `json:"at"`
	Cost      money.Amount `json:"cost"`
	Unpriced  bool         `json:"unpriced,omitempty"`
	Estimated bool         `json:"estimated,omitempty"`
}

// Charges is what t has cost, and when.
func (t *Task) Charges() (charges []Charge) {
	for _, d := range t.Deliverables {
		for _, a := range d.Attempts {
			if a.Spend.Requests == 0 {
				continue
			}
			at := a.Started.Truncate(15 * time.Minute)
			i := slices.IndexFunc(charges, func(c Charge) bool { return c.At.Equal(at) })
			if i < 0 {
				i, charges = len(charges), append(charges, Charge{At: at})
			}
			charges[i].Add(Charge{Cost: a.Spend.Cost, Unpriced: a.Spend.Unpriced, Estimated: a.Spend.Estimated > 0})
		}
	}
	return charges
}

// Add adds other's cost to c's.
func (c *Charge) Add(other Charge) {
	c.Cost += other.Cost
	c.Unpriced, c.Estimated = c.Unpriced || other.Unpriced, c.Estimated || other.Estimated
}
