package harness

import (
	"fmt"
	"os"
	"testing"
)

// Goal prints a benchmark's measurement beside its goal. A missed goal fails the
// benchmark without stopping it, so that its other rows are still measured.
func Goal(b testing.TB, what, measured, goal string, met bool) {
	b.Helper()
	verdict := "met"
	if !met {
		verdict = "MISSED" // bench.sh repeats the rows that end in this word
		b.Errorf("%s: %s misses the goal of %s", what, measured, goal)
	}
	Row(what, measured, fmt.Sprintf("goal %-12s %s", goal, verdict))
}

// Row prints a benchmark's measurement. Unlike a metric, it is shown even if the benchmark fails.
func Row(what, measured, remark string) {
	fmt.Fprintf(os.Stdout, "%-34s %-62s %s\n", what, measured, remark)
}
