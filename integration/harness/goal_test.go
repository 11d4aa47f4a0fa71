package harness_test

import (
	"fmt"
	"slices"
	"testing"

	"git-dst/integration/harness"
)

// failures stands in for a benchmark, and collects what would have failed it.
type failures struct {
	testing.TB
	messages []string
}

func (f *failures) Errorf(format string, args ...any) {
	f.messages = append(f.messages, fmt.Sprintf(format, args...))
}

func TestEachMissedGoalFailsByName(t *testing.T) {
	b := &failures{TB: t}
	harness.Goal(b, "run", "3 x", "2 x", false)
	harness.Goal(b, "verify", "3 x", "5 x", true)
	harness.Goal(b, "commit", "8 x", "6 x", false)
	if want := []string{"run: 3 x misses the goal of 2 x", "commit: 8 x misses the goal of 6 x"}; !slices.Equal(b.messages, want) {
		t.Errorf("got %q, want %q", b.messages, want)
	}
}
