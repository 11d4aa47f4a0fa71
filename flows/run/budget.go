package run

import (
	"git-dst/flows/binding"
	"git-dst/flows/task"
	"git-dst/isolate/relay"
)

// openBudget joins the budget that the task's attempts share, in whichever process they run.
func (s *supervisor) openBudget(a *attempt) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	limit := a.task.Cap(binding.TaskLimit(a.settings))
	if s.budget != nil {
		s.budget.SetLimit(limit) // the user may have changed it since the first attempt
		return nil
	}
	s.budget, err = relay.OpenBudget("task", limit, s.desk.Path("budgets"), string(s.id), func() (relay.Spend, error) {
		t, err := task.Current(s.desk.Ledger, s.id)
		if err != nil {
			return relay.Spend{}, err
		}
		return t.Spend(), nil
	})
	return err
}

func (s *supervisor) closeBudget() {
	if s.budget != nil {
		s.budget.Close()
	}
}
