package route

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/flows/task/routingstore"
	"git-dst/gitstate/ledger"
	"git-dst/routing/experiment"
	"git-dst/routing/money"
)

// MaxTries is the most tries that one experiment makes.
const MaxTries = 16

// Tries returns n copies of a deliverable, to be run as alternatives.
func Tries(planned plan.Deliverable, n int) ([]plan.Deliverable, error) {
	if n < 2 || n > MaxTries {
		return nil, fault.BadInput.Errorf("--best-of takes from 2 to %d tries, not %d", MaxTries, n).Next(next.Do("for one, leave it out"))
	}
	tries := make([]plan.Deliverable, n)
	for i := range tries {
		tries[i] = planned
		tries[i].ID = fmt.Sprint("try", i+1)
	}
	return tries, nil
}

// Reserve makes t an experiment, and sets aside as much as its caps and the month's budget allow.
func Reserve(tx *ledger.Tx, t *task.Task, s *settings.Settings) error {
	if p, err := s.ChosenProvider(); err != nil {
		return err
	} else if p.Model(s.Model).Price == nil {
		return fault.Setup.Errorf("%s has no price, so an experiment on it cannot be held to a budget", s.Model).
			Next(next.Do("give it one in your settings; see docs/providers.md"))
	}
	book := routingstore.Edit(tx)
	cfg, err := book.Config()
	if err != nil {
		return err
	}
	month := experiment.MonthOf(time.Now())
	return book.ChangeMonth(month, func(m *experiment.Month) error {
		each, _ := cfg.ExperimentLimits()
		amount := min(each, s.MaxTaskCost)
		amount = cmp.Or(min(amount, m.Balance(cfg).Available), amount) // with nothing left, the refusal says so
		t.Experiment = &task.Experiment{Month: month, Reserved: amount}
		tx.Say("%s: reserved %s", t.ID, amount)
		return budgetFault(m.Reserve(string(t.ID), amount, cfg))
	})
}

// budgetFault gives a refusal of the budget, or nil, the limits to raise.
func budgetFault(err error) error {
	refusal, ok := errors.AsType[*experiment.RefusedError](err)
	if !ok {
		return fault.Setup.Wrap(err)
	}
	monthly, each := "N", "N"
	if refusal.Unset { // a newcomer gets amounts to start from
		monthly, each = "5", "0.5"
	}
	raise := next.RoutingConfigure.On().Introduced("the user can")
	if refusal.Monthly {
		raise = raise.Set(next.MonthlyBudget, monthly)
	}
	if refusal.Each {
		raise = raise.Set(next.ExperimentLimit, each)
	}
	return fault.Setup.Errorf("%w", err).Next(raise)
}

// Budget is a month's experiments and their money.
type Budget struct {
	Month string       `json:"month"`
	Each  money.Amount `json:"per_experiment_limit_micros"`
	experiment.Balance
	Reservations []experiment.Reservation `json:"reservations"`
}

// ReadBudget returns the Budget of a month such as "2027-01", or with none of this one.
func ReadBudget(r *repo.Repo, name string) (Budget, error) {
	when := time.Now()
	if name != "" {
		var err error
		if when, err = time.Parse("2006-01", strings.TrimSpace(name)); err != nil {
			return Budget{}, fault.BadInput.Errorf("%.40q is not a month", name).Next(next.Do("give one such as " + experiment.MonthOf(time.Now())))
		}
	}
	book, cfg, err := open(r)
	if err != nil {
		return Budget{}, err
	}
	b := Budget{Month: experiment.MonthOf(when)}
	month, err := book.Month(b.Month)
	b.Each, _ = cfg.ExperimentLimits()
	b.Balance, b.Reservations = month.Balance(cfg), append([]experiment.Reservation{}, month.Reservations...)
	return b, err
}
