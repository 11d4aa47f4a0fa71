package experiment

import (
	"errors"
	"slices"
	"testing"
	"time"

	"git-dst/routing"
	"git-dst/routing/money"
)

func TestBudget(t *testing.T) {
	var m Month
	cfg := routing.DefaultConfig()
	step := func(name string, err, want error, available money.Amount) {
		t.Helper()
		if got := m.Balance(cfg).Available; !errors.Is(err, want) || got != available {
			t.Fatalf("%s: %v with %d left, want %v with %d", name, err, got, want, available)
		}
	}
	step("by default", m.Reserve("a", 1, cfg), ErrRefused, 0)
	cfg.PerExperimentLimitUSD, cfg.MonthlyExperimentBudgetUSD = 100e-6, 250e-6
	step("over the limit", m.Reserve("a", 101, cfg), ErrRefused, 250)
	step("nothing", m.Reserve("a", 0, cfg), ErrRefused, 250)
	step("reserve", m.Reserve("a", 100, cfg), nil, 150)
	step("repeat", m.Reserve("a", 100, cfg), nil, 150)
	step("another amount", m.Reserve("a", 50, cfg), ErrConflict, 150)
	step("second", m.Reserve("b", 100, cfg), nil, 50)
	step("no room", m.Reserve("c", 51, cfg), ErrRefused, 50)
	step("settle", m.Settle("a", 30), nil, 120)
	step("settle again", m.Settle("a", 30), nil, 120)
	step("settle otherwise", m.Settle("a", 31), ErrConflict, 120)
	step("release what is settled", m.Release("a"), ErrConflict, 120)
	step("release", m.Release("b"), nil, 220)
	step("release again", m.Release("b"), nil, 220)
	step("reuse an id", m.Reserve("b", 100, cfg), ErrConflict, 220)
	step("unknown", m.Release("z"), ErrNotFound, 220)
	step("third", m.Reserve("c", 10, cfg), nil, 210)
	step("overrun", m.Settle("c", 101), nil, 0)
	step("after an overrun", m.Reserve("d", 1, cfg), ErrRefused, 0)
}

func TestMonthIsUTC(t *testing.T) {
	if got := MonthOf(time.Date(2030, 2, 1, 1, 0, 0, 0, time.FixedZone("east", 2*60*60))); got != "2030-01" {
		t.Errorf("month is %s", got)
	}
}

func TestRank(t *testing.T) {
	want := []Attempt{
		{Chosen, 0, 99, 9},
		{ChecksPassed, 2, 10, 1},
		{ChecksPassed, 2, 10, 2},
		{ChecksPassed, 2, 90, 1},
		{Unchecked, 0, 5, 1},
		{ChecksFailed, 1, 5, 1},
		{ChecksFailed, 0, 1, 1},
		{Unfinished, 2, 0, 1},
	}
	got := slices.Clone(want)
	slices.Reverse(got)
	if slices.SortFunc(got, Compare); !slices.Equal(got, want) {
		t.Errorf("ranked as %v", got)
	}
}
