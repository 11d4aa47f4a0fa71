package provider

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// maxDollars bounds prices and amounts, so that sums of them cannot overflow.
const maxDollars = 1e6

// Price is in US dollars per million tokens, which is micro-dollars per token.
type Price struct {
	Cached float64 `toml:"cached"`
	Input  float64 `toml:"input"`
	Output float64 `toml:"output"`
}

// Of prices u, rounding up.
func (p Price) Of(u Usage) Cost {
	const noise = 1e-6 // of binary fractions, which must not round a whole amount up
	micros := float64(u.Cached)*p.Cached + float64(u.Input)*p.Input + float64(u.Output)*p.Output
	return Cost(math.Ceil(micros - noise))
}

func (p Price) valid() bool { return isAmount(p.Cached) && isAmount(p.Input) && isAmount(p.Output) }

func isAmount(dollars float64) bool { return dollars >= 0 && dollars <= maxDollars }

// OffPeak is a discount outside the peak hours of peak days, in UTC.
type OffPeak struct {
	Factor    float64        `toml:"factor"`
	PeakDays  []time.Weekday `toml:"peak_days"`  // 0 is Sunday
	PeakHours []int          `toml:"peak_hours"` // 6 is 06:00 to 06:59
}

// PriceAt returns the price in force at t, or nil if it is unknown.
func (m Model) PriceAt(t time.Time) *Price {
	t = t.UTC()
	p, off := m.Price, m.OffPeak
	if p == nil || off == nil || slices.Contains(off.PeakDays, t.Weekday()) && slices.Contains(off.PeakHours, t.Hour()) {
		return p
	}
	return &Price{Cached: p.Cached * off.Factor, Input: p.Input * off.Factor, Output: p.Output * off.Factor}
}

// Cost is an amount in millionths of a US dollar.
type Cost int64

// Dollar is one US dollar.
const Dollar Cost = 1_000_000

// ParseCost reads an amount of dollars such as "0.50" or "$0.50".
func ParseCost(s string) (Cost, error) {
	dollars, err := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(s), "$"), 64)
	if err != nil || !isAmount(dollars) {
		return 0, fmt.Errorf("%q is not an amount of dollars: write it like 0.50", s)
	}
	return Cost(math.Round(dollars * float64(Dollar))), nil
}

// String shows tenths of a cent, and more only where c would look like nothing.
func (c Cost) String() string {
	dollars := float64(c) / float64(Dollar)
	if 0 < c && c < Dollar/1000 {
		return strings.TrimRight(fmt.Sprintf("$%.6f", dollars), "0")
	}
	return strings.TrimSuffix(fmt.Sprintf("$%.3f", dollars), "0")
}
