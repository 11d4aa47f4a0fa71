// Package money is the one type for amounts of US dollars.
//
// The relay meters the same money that routing budgets and learns from, so this is the
// only package of routing that isolate may import. It imports nothing of ours.
package money

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Amount is in millionths of a US dollar, which is also its form in JSON.
type Amount int64

// Dollar is one US dollar.
const Dollar Amount = 1_000_000

// MaxDollars bounds what is read from outside, so that sums of amounts cannot overflow.
const MaxDollars = 1e6

// slack, in millionths, absorbs the error of binary fractions: 0.07 dollars is 70,000 whichever way it is rounded.
const slack = 1e-4

// Valid reports whether a number of dollars is from 0 to MaxDollars.
func Valid(dollars float64) bool { return dollars >= 0 && dollars <= MaxDollars }

// Parse reads dollars as a user types them: "0.50" or "$0.50".
func Parse(text string) (Amount, error) {
	dollars, err := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(text), "$"), 64)
	if err != nil || !Valid(dollars) {
		return 0, fmt.Errorf("%q is not an amount of dollars: write it like 0.50", text)
	}
	return Amount(math.Round(dollars * float64(Dollar))), nil
}

// Cost converts dollars that were spent. It rounds up, so that spending is never understated.
func Cost(dollars float64) (Amount, error) {
	if !Valid(dollars) {
		return 0, fmt.Errorf("%v is not a cost; give dollars from 0 to %.0f", dollars, MaxDollars)
	}
	return Amount(math.Ceil(dollars*float64(Dollar) - slack)), nil
}

// Limit converts a Valid limit on spending. It rounds down, so that the limit is never overstated.
func Limit(dollars float64) Amount { return Amount(math.Floor(dollars*float64(Dollar) + slack)) }

// Dollars returns a in dollars.
func (a Amount) Dollars() float64 { return float64(a) / float64(Dollar) }

// String shows cents or tenths of a cent, and more only where a would look like nothing.
func (a Amount) String() string {
	if 0 < a && a < Dollar/1000 {
		return strings.TrimRight(fmt.Sprintf("$%.6f", a.Dollars()), "0")
	}
	return strings.TrimSuffix(fmt.Sprintf("$%.3f", a.Dollars()), "0")
}

// Exact shows cents and every further digit that a has, for accounts that must add up.
func (a Amount) Exact() string {
	text := fmt.Sprintf("$%.6f", a.Dollars())
	cents := len(text) - 4
	return text[:cents] + strings.TrimRight(text[cents:], "0")
}
