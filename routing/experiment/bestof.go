package experiment

import (
	"cmp"

	"git-dst/routing/money"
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
	Chosen // by the user, whatever its rank was
)

// Attempt is one of several independent tries at a deliverable.
type Attempt struct {
	Standing     Standing
	Passed       int // how many checks passed
	ChangedLines int // added plus removed
	Cost         money.Amount
}

// Compare orders attempts best first: by checks, then the smaller change, then the lower cost.
func Compare(a, b Attempt) int {
	return cmp.Or(cmp.Compare(b.Standing, a.Standing), cmp.Compare(b.Passed, a.Passed),
		cmp.Compare(a.ChangedLines, b.ChangedLines), cmp.Compare(a.Cost, b.Cost))
}
