// Package experiment owns spending beyond ordinary work: the budget from which
// an experiment reserves its money, and the ranking of best-of attempts.
package experiment

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"git-dst/routing"
	"git-dst/routing/money"
)

// Every error of a [Month] wraps one of these.
var (
	ErrRefused  = errors.New("the experiment budget refuses")
	ErrConflict = errors.New("conflicts with the budget's record")
	ErrNotFound = errors.New("no such reservation")
)

// State is the stage of a reservation.
type State string

// A reservation ends settled or released.
const (
	Reserved State = "reserved"
	Settled  State = "settled"
	Released State = "released"
)

// Reservation is money set aside for one experiment.
type Reservation struct {
	ID     string       `json:"id"`
	State  State        `json:"state"`
	Amount money.Amount `json:"amount_micros"` // the cap for the relay to enforce
	Spent  money.Amount `json:"spent_micros"`
}

// Month holds the reservations made in one UTC month, which bears their cost
// whenever they are settled. The zero value is an empty month. Every method
// can be repeated, and none changes anything when it fails.
type Month struct {
	Reservations []Reservation `json:"reservations"`
}

// MonthOf names the month that t falls in, such as "2027-01".
func MonthOf(t time.Time) string { return t.UTC().Format("2006-01") }

// Balance is the state of a month's money.
type Balance struct {
	Budget    money.Amount `json:"budget_micros"`
	Spent     money.Amount `json:"spent_micros"`
	Reserved  money.Amount `json:"reserved_micros"`
	Available money.Amount `json:"available_micros"`
	Overrun   bool         `json:"overrun"` // an experiment passed the limit, which closes the month
}

// Balance sums the month.
func (m *Month) Balance(cfg routing.Config) Balance {
	each, monthly := cfg.ExperimentLimits()
	b := Balance{Budget: monthly}
	for _, r := range m.Reservations {
		b.Spent += r.Spent
		b.Overrun = b.Overrun || r.Spent > max(each, r.Amount)
		if r.State == Reserved {
			b.Reserved += r.Amount
		}
	}
	if !b.Overrun {
		b.Available = max(0, monthly-b.Spent-b.Reserved)
	}
	return b
}

// RefusedError is an ErrRefused that a higher limit would lift.
type RefusedError struct {
	Monthly, Each bool // which limits are in the way: the month's, or that of each experiment
	Unset         bool // they have not been set at all

	message string
}

func (e *RefusedError) Error() string { return ErrRefused.Error() + e.message }
func (e *RefusedError) Unwrap() error { return ErrRefused }

// Reserve sets amount aside for the experiment id.
func (m *Month) Reserve(id string, amount money.Amount, cfg routing.Config) error {
	if r := m.find(id); r != nil {
		if r.State == Reserved && r.Amount == amount {
			return nil
		}
		return r.conflict()
	}
	each, monthly := cfg.ExperimentLimits()
	switch b := m.Balance(cfg); {
	case each == 0 && monthly == 0:
		return &RefusedError{Monthly: true, Each: true, Unset: true, message: ": experiments have no budget"}
	case each == 0:
		return &RefusedError{Each: true, Unset: true, message: ": no limit per experiment is set"}
	case monthly == 0:
		return &RefusedError{Monthly: true, Unset: true, message: ": no monthly budget is set"}
	case amount <= 0:
		return fmt.Errorf("%w %s: reserve more than nothing", ErrRefused, amount)
	case amount > each:
		return &RefusedError{Each: true, message: fmt.Sprintf(" %s: one experiment may spend %s", amount, each)}
	case b.Overrun:
		return &RefusedError{Each: true, message: fmt.Sprintf(" %s: an experiment spent more than %s this month", amount, each)}
	case amount > b.Available:
		return &RefusedError{Monthly: true, message: fmt.Sprintf(" %s: %s is left this month", amount, b.Available)}
	}
	m.Reservations = append(m.Reservations, Reservation{ID: id, State: Reserved, Amount: amount})
	return nil
}

// Settle records what an experiment spent, even if that is more than it reserved.
func (m *Month) Settle(id string, spent money.Amount) error { return m.end(id, Settled, spent) }

// Release frees the money of an experiment that spent none.
func (m *Month) Release(id string) error { return m.end(id, Released, 0) }

func (m *Month) end(id string, state State, spent money.Amount) error {
	switch r := m.find(id); {
	case r == nil:
		return fmt.Errorf("%w: %.80q", ErrNotFound, id)
	case r.State == Reserved:
		r.State, r.Spent = state, spent
	case r.State != state || r.Spent != spent:
		return r.conflict()
	}
	return nil
}

func (m *Month) find(id string) *Reservation {
	if i := slices.IndexFunc(m.Reservations, func(r Reservation) bool { return r.ID == id }); i >= 0 {
		return &m.Reservations[i]
	}
	return nil
}

func (r Reservation) conflict() error {
	return fmt.Errorf("that %w: %.80q is already %s, with %s reserved and %s spent",
		ErrConflict, r.ID, r.State, r.Amount, r.Spent)
}
