package provider

import (
	"cmp"
	"math"
	"slices"
	"time"

	"git-dst/routing/money"
)

// Price is in US dollars per million tokens, which is micro-dollars per token.
type Price struct {
	Cached     *float64   `toml:"cached"` // nil: as Input
	Input      float64    `toml:"input"`
	CacheWrite float64    `toml:"cache_write"` // never less than Input
	Output     float64    `toml:"output"`
	Long       LongPrompt `toml:"long"`
}

// LongPrompt is a surcharge on the whole of a request whose prompt is long.
type LongPrompt struct {
	Above  int64   `toml:"above"`  // tokens
	Input  float64 `toml:"input"`  // the factor on every kind of input; never less than 1
	Output float64 `toml:"output"` // the factor on output; never less than 1
}

// Of prices u, rounding up.
func (p Price) Of(u Usage) money.Amount {
	const noise = 1e-6 // of binary fractions, which must not round a whole amount up
	if u.Cached+u.Input > p.Long.Above {
		p = p.times(max(p.Long.Input, 1), max(p.Long.Output, 1))
	}
	micros := float64(u.Cached)*p.cached() + float64(u.Input-u.Written)*p.Input +
		float64(u.Written)*max(p.CacheWrite, p.Input) + float64(u.Output)*p.Output
	return money.Amount(math.Ceil(micros - noise))
}

// Dearest returns p as it applies if every input token is of the dearest kind. An unknown price stays nil.
func (p *Price) Dearest() *Price {
	if p == nil {
		return nil
	}
	return &Price{Input: max(p.cached(), p.Input, p.CacheWrite), Output: p.Output, Long: p.Long}
}

func (p Price) cached() float64 { return *cmp.Or(p.Cached, &p.Input) }

// times returns p with one factor on every kind of input, and another on output.
func (p Price) times(input, output float64) Price {
	return Price{Cached: new(p.cached() * input), Input: p.Input * input, CacheWrite: p.CacheWrite * input, Output: p.Output * output, Long: p.Long}
}

func (p Price) valid() bool {
	long := p.times(p.Long.Input, p.Long.Output)
	amounts := []float64{p.cached(), p.Input, p.CacheWrite, p.Output, long.Dearest().Input, long.Output}
	return !slices.ContainsFunc(amounts, func(dollars float64) bool { return !money.Valid(dollars) })
}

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
	return new(p.times(off.Factor, off.Factor))
}
