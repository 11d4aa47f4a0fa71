package routing

import (
	"fmt"
	"math"
	"strings"
)

// Micros is an amount in millionths of a US dollar.
type Micros int64

// maxDollars keeps every sum of amounts far from overflow.
const maxDollars = 1e6

// slack absorbs binary rounding, so that 0.07 dollars is 70,000 micros either way.
const slack = 1e-4

// Dollars converts a cost, rounding up so that spending is never understated.
func Dollars(usd float64) (Micros, error) {
	if !(usd >= 0 && usd <= maxDollars) {
		return 0, fmt.Errorf("%v is not a cost; give dollars from 0 to %.0f", usd, maxDollars)
	}
	return Micros(math.Ceil(usd*1e6 - slack)), nil
}

// limit converts a spending limit, rounding down.
func limit(usd float64) Micros { return Micros(math.Floor(usd*1e6 + slack)) }

// USD returns the amount in dollars.
func (m Micros) USD() float64 { return float64(m) / 1e6 }

// String writes dollars and cents, and further digits only if they are needed.
func (m Micros) String() string {
	text := fmt.Sprintf("$%.6f", m.USD())
	cents := len(text) - 4
	return text[:cents] + strings.TrimRight(text[cents:], "0")
}
