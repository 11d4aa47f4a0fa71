package bench_test

import (
	"fmt"
	"testing"

	"git-dst/integration/harness"
	"git-dst/isolate/scripted"
)

// BenchmarkFirstRequest weighs what the built-in worker first sends when it may write, less the brief.
func BenchmarkFirstRequest(b *testing.B) {
	const brief, goal = "Do nothing", 4000
	u := harness.NewUser(b, scripted.FromBrief)
	u.CommitAll()
	u.Run("dst", "run", "-w", brief)
	size := len(u.Provider.Requests()[0].Body) - len(brief)
	harness.Goal(b, "built-in worker's first request", fmt.Sprint(size, " bytes without the brief"), fmt.Sprint(goal, " bytes"), size <= goal)
	b.ReportMetric(float64(size), "bytes")
}
