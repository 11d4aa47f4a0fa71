package bench_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"git-dst/integration/harness"
	"git-dst/isolate/scripted"
)

const (
	rounds   = 7
	oneWrite = "Add a note\n$ echo note >sort/NOTES"
)

// timeRun times a whole run that writes one file, and then cancels it.
func timeRun(u harness.User) time.Duration {
	u.T.Helper()
	took := u.Time("git", "dst", "run", "-w", "--scope", "sort/", oneWrite)
	if changed := u.Run("dst", "diff", "--name-only"); changed != "sort/NOTES" {
		u.T.Fatalf("the run changed %q", changed)
	}
	u.Run("dst", "cancel")
	return took
}

// withState returns u with a new state directory and the given kind of workspace.
func withState(u harness.User, name, workspace string) harness.User {
	u = u.With("XDG_STATE_HOME=" + filepath.Join(u.Home, "state-"+name))
	u.Run("dst", "config", "set", "workspace", workspace)
	return u
}

// BenchmarkRun times each kind of run in turn with what it is compared to, and reports medians.
func BenchmarkRun(b *testing.B) {
	u := harness.NewUser(b, scripted.FromBrief)
	u.Large()
	program, peerUser := peer(b, u)
	samples := map[string][]time.Duration{}
	add := func(name string, d time.Duration) { samples[name] = append(samples[name], d) }
	for i := range rounds {
		// Nothing is deleted meanwhile: ext4 is slow to reuse inodes that were just freed.
		add("git", u.Time("git", "worktree", "add", "-q", "--detach", fmt.Sprint("../worktree", i)))
		for _, kind := range []string{"overlay", "copy"} {
			user := withState(u, fmt.Sprint(kind, i), kind)
			add(kind+" first", timeRun(user))
			for range 3 {
				add(kind+" warm", timeRun(user))
			}
			u.Sh("echo // >>net/http/server.go && git commit -q -am edit")
			add(kind+" commit", timeRun(user))
		}
		add("peer", peerUser.Time(program, "worker", "--access", "full-access", oneWrite))
		if notes, _ := filepath.Glob(filepath.Join(u.Home, ".local/state/*/workspaces/*/work/sort/NOTES")); len(notes) != i+1 {
			asked := u.Provider.Requests()
			b.Fatalf("the peer's worker did not write its file: %s", asked[len(asked)-1].ToolOutput)
		}
	}

	git, theirs := harness.Median(samples["git"]), harness.Median(samples["peer"])
	for _, r := range []struct {
		what, sample string
		goal         float64 // of git worktree add; 0 if there is none
	}{
		{"run", "overlay warm", 1.0 / 10}, {"run, copy", "copy warm", 1.0 / 5},
		{"run after a commit", "overlay commit", 1.0 / 6}, {"run after a commit, copy", "copy commit", 0},
		{"first run ever", "overlay first", 2}, {"first run ever, copy", "copy first", 2},
	} {
		ours := harness.Median(samples[r.sample])
		ratio := float64(ours) / float64(git)
		measured := fmt.Sprintf("%s, %s of git worktree add (%s)", ms(ours), fraction(ratio), ms(git))
		if r.goal == 0 {
			harness.Row(r.what, measured, "no goal")
		} else {
			harness.Goal(b, r.what, measured, fraction(r.goal), ratio <= r.goal)
		}
	}
	ours := harness.Median(samples["overlay warm"])
	harness.Goal(b, "run, beside the peer", fmt.Sprintf("%.0f x faster than its %s", float64(theirs)/float64(ours), ms(theirs)), "10 x", theirs >= 10*ours)
	b.ReportMetric(float64(ours), "ns/op")
}

func fraction(ratio float64) string {
	if ratio < 0.5 {
		return strings.TrimSuffix(fmt.Sprintf("1/%.1f", 1/ratio), ".0")
	}
	return fmt.Sprintf("%.2g x", ratio)
}
