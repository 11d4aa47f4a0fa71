package supervisor

import (
	"path/filepath"

	"git-dst/flows/repo"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/isolate/relay"
)

// Budget joins the budget that the task's attempts share, in whichever process they run.
func (s *supervisor) Budget(limit relay.Limit) (_ *relay.Budget, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.budget != nil {
		s.budget.SetLimit(limit) // the user may have changed it since the first attempt
		return s.budget, nil
	}
	s.budget, err = relay.OpenBudget("task", limit, s.repo.BudgetsDir(), string(s.id), func() (relay.Spend, error) {
		t, err := store.Current(s.repo.Ledger, s.id)
		if err != nil {
			return relay.Spend{}, err
		}
		return s.spent(t), nil
	})
	return s.budget, err
}

// spent is all that t has cost, with the attempts whose supervisor died and which no command has recovered yet.
func (s *supervisor) spent(t *task.Task) relay.Spend {
	total := t.Spend()
	for _, d := range t.Deliverables {
		if d.State == task.Running && d.Last().Result == "" && !Supervised(s.repo, s.id, d.Name) {
			total = total.Add(transcript.Spent(s.repo, s.id, d.Name, d.Last().N))
		}
	}
	return total
}

func (s *supervisor) closeBudget() {
	if s.budget != nil {
		s.budget.Close()
	}
}

// Pacer returns the one that all the task's attempts share for a provider.
func (s *supervisor) Pacer(provider string, concurrency int) *relay.Pacer {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pacers[provider] == nil {
		s.pacers[provider] = relay.NewPacer(filepath.Join(repo.QueueDir(), "pause-"+provider), concurrency)
	}
	return s.pacers[provider]
}
