package store

import (
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/task"
	"git-dst/flows/task/routingstore"
	"git-dst/gitstate/ledger"
	"git-dst/routing/experiment"
)

// advanceExperiment cancels the tries that have lost, ranks them all, and pays when the last has ended.
func advanceExperiment(tx *ledger.Tx, t *task.Task) error {
	if !t.Closed.IsZero() {
		if t.Finished() {
			return nil
		}
		return fault.Conflict.Errorf("%s is an experiment that has ended, and its reservation is settled; nothing was changed", t.ID).Next(next.Do("run the brief again"))
	}
	decided := t.Any(task.Accepted)
	for _, d := range t.Deliverables {
		switch {
		case !decided || !d.Open():
		case d.State == task.Running:
			d.Stop = task.Cancel // its supervisor halts it, and saves the task again
		default:
			tx.Say("%s: cancelled", t.Ref(d))
			if err := t.Judge(d, task.Verdict{Event: task.Cancel, Reason: "another try was accepted"}); err != nil {
				return err
			}
		}
	}
	t.RankTries()
	if !t.Finished() {
		return nil
	}
	return routingstore.Edit(tx).ChangeMonth(t.Experiment.Month, func(m *experiment.Month) error {
		if spend := t.Spend(); spend.Requests > 0 {
			return m.Settle(string(t.ID), spend.Cost)
		}
		return m.Release(string(t.ID))
	})
}
