package routingstore

import "git-dst/routing/money"

// Spend sets the coordinator's use beside its workers', over the tasks for which both are known.
type Spend struct {
	Tasks             int64        `json:"tasks"`
	CoordinatorTokens int64        `json:"coordinator_tokens"`
	WorkerTokens      int64        `json:"worker_tokens"`
	WorkerCost        money.Amount `json:"worker_cost_micros"`
	Unpriced          int64        `json:"unpriced_tasks"` // WorkerCost leaves out some of their work
}

func (s *Spend) add(t Spend, sign int64) {
	s.Tasks += sign * t.Tasks
	s.CoordinatorTokens += sign * t.CoordinatorTokens
	s.WorkerTokens += sign * t.WorkerTokens
	s.WorkerCost += money.Amount(sign) * t.WorkerCost
	s.Unpriced += sign * t.Unpriced
}

// Spend returns the sum over all tasks.
func (b Book) Spend() (Spend, error) { return load(b, spendFile, Spend{}) }

// Meter replaces a task's part of the sum. The caller then puts its page.
func (d Draft) Meter(page *Page, s Spend) error {
	total, err := d.Spend()
	if err != nil {
		return err
	}
	total.add(page.Spend, -1)
	total.add(s, 1)
	page.Spend = s
	return d.put(spendFile, total)
}
