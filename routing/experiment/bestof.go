package experiment

import (
	"cmp"
	"math"
	"slices"

	"git-dst/routing"
)

// Standing is how far an attempt got. Higher is better.
type Standing int

// An attempt that was to write and changed nothing is [Unfinished]: its checks
// may pass, and it would otherwise win as the smallest.
const (
	Unfinished Standing = iota
	ChecksFailed
	Unchecked
	ChecksPassed
)

// Attempt is one of several independent tries at a deliverable.
type Attempt struct {
	Number       int
	Standing     Standing
	Passed       int             // how many checks passed
	ChangedLines int             // added plus removed
	Cost         *routing.Micros // nil if unknown, which ranks as dearest
}

// Rank returns the attempts best first: by checks, then the smaller change,
// then the lower cost. The user still chooses.
func Rank(attempts []Attempt) []Attempt {
	return slices.SortedFunc(slices.Values(attempts), func(a, b Attempt) int {
		return cmp.Or(cmp.Compare(b.Standing, a.Standing), cmp.Compare(b.Passed, a.Passed),
			cmp.Compare(a.ChangedLines, b.ChangedLines), cmp.Compare(a.cost(), b.cost()), cmp.Compare(a.Number, b.Number))
	})
}

func (a Attempt) cost() routing.Micros {
	if a.Cost == nil {
		return math.MaxInt64
	}
	return *a.Cost
}
