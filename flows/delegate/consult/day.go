package consult

import (
	"time"

	"git-dst/gitstate/ledger"
	"git-dst/isolate/relay"
)

// day is what a client that no task pays for has spent on one UTC day.
type day struct {
	Date  string      `json:"date"`
	Spend relay.Spend `json:"spend"`
}

func (c Client) dayFile() string { return "consults/days/" + c.Name + ".json" }

func (c Client) today(s *ledger.Snapshot) (day, error) {
	var last day
	err := s.ReadJSON(c.dayFile(), &last)
	if date := time.Now().UTC().Format(time.DateOnly); last.Date != date {
		return day{Date: date}, err
	}
	return last, err
}

// payer is c's, and with a daily cap also what is left of today's. No attempt keeps the
// books of such a client, so each request is saved at its most before it is sent. That
// stands after a crash, and is otherwise replaced when the turn is saved.
func (c Client) payer(rec record) relay.Config {
	payer := c.Payer
	if c.daily == nil {
		return payer
	}
	var spent relay.Spend
	payer.Budgets = append(payer.Budgets, relay.NewBudget("day's consulting", *c.daily, rec.today.Spend))
	payer.OnSend = func(most relay.Spend) (func(relay.Spend), error) {
		return func(used relay.Spend) { spent = spent.Add(used) }, c.save(rec, "asked", spent.Add(most))
	}
	return payer
}

// charge records a day with spend added to it, if c has a daily cap.
func (c Client) charge(tx *ledger.Tx, before day, spend relay.Spend) error {
	if c.daily == nil {
		return nil
	}
	return tx.WriteJSON(c.dayFile(), day{before.Date, before.Spend.Add(spend)})
}
