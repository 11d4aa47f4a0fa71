package money

import (
	"math"
	"testing"
)

func TestTypedAmountsAreReadAndShown(t *testing.T) {
	for typed, want := range map[string]string{
		"0": "$0.00", " $0.50 ": "$0.50", "10": "$10.00", ".004": "$0.004", "0.12345": "$0.123", "0.00004": "$0.00004",
	} {
		if a, err := Parse(typed); err != nil || a.String() != want {
			t.Errorf("%q = %v, %v; want %s", typed, a, err, want)
		}
	}
	for _, typed := range []string{"", "-1", "NaN", "inf", "1e30", "0,50"} {
		if a, err := Parse(typed); err == nil {
			t.Errorf("%q is taken for %v", typed, a)
		}
	}
}

func TestACostRoundsUpAndALimitDown(t *testing.T) {
	for dollars, want := range map[float64][2]Amount{
		0: {0, 0}, 0.07: {70_000, 70_000}, 2.01: {2_010_000, 2_010_000}, 0.0040001: {4001, 4000},
	} {
		if cost, err := Cost(dollars); err != nil || [2]Amount{cost, Limit(dollars)} != want {
			t.Errorf("%v is %d as a cost and %d as a limit (%v), want %d", dollars, cost, Limit(dollars), err, want)
		}
	}
	for _, dollars := range []float64{-1, 1e7, math.NaN(), math.Inf(1)} {
		if _, err := Cost(dollars); err == nil {
			t.Errorf("%v is taken for a cost", dollars)
		}
	}
}

func TestExactLosesNoDigit(t *testing.T) {
	for a, want := range map[Amount]string{0: "$0.00", 46_200: "$0.0462", 4001: "$0.004001", 10 * Dollar: "$10.00"} {
		if got := a.Exact(); got != want {
			t.Errorf("%d is %s, want %s", a, got, want)
		}
	}
}
