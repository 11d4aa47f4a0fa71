package timeline

import (
	"errors"
	"slices"
	"time"

	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
)

// Spending returns what workers cost on each of the last days, today last. A
// day starts at midnight where now is, and has the attempts that started in it.
func Spending(s *ledger.Snapshot, now time.Time, days int) ([]task.Charge, error) {
	daily := make([]task.Charge, days)
	for i := range daily {
		daily[i].At = time.Date(now.Year(), now.Month(), now.Day()+1+i-days, 0, 0, 0, 0, now.Location())
	}
	// What is newest of a task includes all that it cost before.
	counted := map[task.ID]bool{}
	count := func(id task.ID, charges []task.Charge) {
		if counted[id] {
			return
		}
		counted[id] = true
		for _, charge := range charges {
			day, midnight := slices.BinarySearchFunc(daily, charge.At, func(day task.Charge, at time.Time) int { return day.At.Compare(at) })
			if !midnight {
				day--
			}
			if day >= 0 {
				daily[day].Add(charge)
			}
		}
	}
	open, damage := store.Open(s)
	for _, t := range open {
		count(t.ID, t.Charges())
	}
	for closing, err := range store.Timeline(s, 0) {
		if err != nil || closing.At.Before(daily[0].At) {
			return daily, errors.Join(damage, err)
		}
		count(closing.ID, closing.Charges)
	}
	return daily, damage
}
