package agents_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"git-dst/integration/harness"
)

var (
	ourHook  = []string{"dst", "hook", "--runtime", "claude"}
	peerHook = []string{filepath.Join(harness.Tools(), "peer/bin/deepseek-team"), "coordinator-hook", "--runtime", "claude"}
)

func attachBoth(b *testing.B, u harness.User) (ours, peers string) {
	harness.Need(b, peerHook[0])
	u.Run("dst", "init", "--coordinator", "claude")
	ours = u.Run("cat", "CLAUDE.md")
	u.Run("rm", "CLAUDE.md")
	u.Run(peerHook[0], "init", "--coordinator", "claude", ".")
	peers = u.Run("cat", "CLAUDE.md")
	u.Run("dst", "init")
	return ours, peers
}

// BenchmarkCoordinatorText counts the characters that a coordinator must carry.
func BenchmarkCoordinatorText(b *testing.B) {
	u := project(b)
	guidance, peers := attachBoth(b, u)
	client := u.Connect()
	schemas, _ := json.Marshal(client.Tools())
	guidance += client.InitializeResult().Instructions
	injected := func(hook []string, name, more string) int {
		return len(u.Feed(event(u, name, more), hook[0], hook[1:]...))
	}
	const start, prompt = `,"source":"startup"`, `,"prompt":"hi"`
	row := func(what string, characters, goal int) {
		harness.Goal(b, what, fmt.Sprint(characters, " characters"), fmt.Sprint(goal), characters <= goal)
	}
	row("guidance", len(guidance)+injected(ourHook, "SessionStart", start), 2000)
	harness.Row("the peer's guidance", fmt.Sprint(len(peers)+injected(peerHook, "SessionStart", start), " characters"), "for comparison")
	row("added to a prompt", injected(ourHook, "UserPromptSubmit", prompt), 0)
	harness.Row("the peer adds to a prompt", fmt.Sprint(injected(peerHook, "UserPromptSubmit", prompt), " characters"), "for comparison")
	row("tool schemas", len(schemas), 6000)
	b.ReportMetric(0, "ns/op")
}

// BenchmarkCoordinatorCalls counts what each real agent needs from a plan of three
// deliverables to their integration: every request of its model but the last, which says that it has finished.
func BenchmarkCoordinatorCalls(b *testing.B) {
	for _, r := range agents() {
		b.Run(r, func(b *testing.B) {
			calls := len(attached(b, r).deliver()) - 1
			harness.Goal(b, strings.TrimPrefix(b.Name(), "Benchmark"), fmt.Sprint(calls, " calls from plan to integrated batch"), "2", calls <= 2)
			b.ReportMetric(0, "ns/op")
		})
	}
}

// BenchmarkHooks times whole hook processes on the large repository, in turn with
// Git and the peer, and reports medians.
func BenchmarkHooks(b *testing.B) {
	u := harness.NewUser(b, nil)
	u.Large()
	attachBoth(b, u)
	time.Sleep(time.Second) // or Git takes every file for just changed, and hashes it at each status
	u.CommitAll()
	prompt := event(u, "UserPromptSubmit", `,"prompt":"hi"`)
	for _, hook := range [][]string{ourHook, peerHook} {
		u.Feed(prompt, hook[0], hook[1:]...)
	}
	planner := u.With("CLAUDE_CODE_SESSION_ID=s")
	planner.Feed(`{"classification":"small","small_evidence":"one package","deliverables":[{"executor":"coordinator","scope":"container"}]}`, "dst", "plan", "-")
	marker := "[deepseek-team:" + regexp.MustCompile(`[0-9a-f]{8}`).FindString(planner.Feed(planOf(native), "dst", "plan", "-")) + ":n]"
	u.Run("dst", "config", "set", "access", "full-access")
	use := func(tool, key, value string) string {
		return event(u, "PreToolUse", fmt.Sprintf(`,"tool_name":%q,"tool_use_id":"UNIQUE","tool_input":{%q:%q}`, tool, key, value))
	}

	for _, closed := range []int{0, 10_000} {
		if closed > 0 {
			u.With("CLAUDE_CODE_SESSION_ID=earlier").Feed(planOf(deliverable("a", "true")), "dst", "plan", "-")
			u.Run("dst", "cancel", string(u.Recorded("").ID))
			u.RepeatLatestTask(closed - 1)
		}
		u.Run("dst", "gc")
		for _, call := range []struct{ name, event, reply string }{
			{"test", use("Bash", "command", "go test ./sort 2>&1 | tail"), ""},
			{"read", use("Bash", "command", "cat sort/sort.go"), ""},
			{"write", use("Bash", "command", "echo x >container/UNIQUE.go"), ""},
			{"denied", use("Bash", "command", "echo x >sort/sort.go"), `"deny"`},
			{"first-look", strings.Replace(use("Bash", "command", "cat sort/sort.go"), `"s"`, `"UNIQUE"`, 1), "Plan before you dig"},
			{"dispatch", use("Agent", "prompt", marker), ""}, // it commits to the ledger
		} {
			b.Run(fmt.Sprintf("closed=%d/%s", closed, call.name), func(b *testing.B) {
				e := call.event
				got := hook(u, strings.ReplaceAll(e, "UNIQUE", rand.Text()))
				if !strings.Contains(got, call.reply) || (got == "") != (call.reply == "") {
					b.Fatalf("the reply is %q", got)
				}
				c := medians(b, u, step{e, ourHook}, step{"", []string{"git", "rev-parse", "HEAD"}}, step{e, peerHook})
				ours, git, peer, what := c[0], c[1], c[2], fmt.Sprintf("hook, %s, %d closed", call.name, closed)
				measured := fmt.Sprintf("%.1f ms, %.2f x git rev-parse HEAD (%.2f x in processor time)", ours.Wall(), ours.Wall()/git.Wall(), ours.CPU()/git.CPU())
				harness.Goal(b, what, measured, "4 x", ours.Wall() <= 4*git.Wall())
				harness.Goal(b, what, fmt.Sprintf("%.1f x faster than the peer's", peer.Wall()/ours.Wall()), "15 x", peer.Wall() >= 15*ours.Wall())
			})
		}
		b.Run(fmt.Sprintf("closed=%d/turn", closed), func(b *testing.B) {
			c := medians(b, u, step{"", []string{"git", "status"}}, step{prompt, ourHook}, step{event(u, "Stop", `,"stop_hook_active":true`), ourHook})
			for i, name := range []string{"prompt", "Stop"} {
				more := c[i+1].Wall() - c[0].Wall()
				measured := fmt.Sprintf("%.1f ms more than git status (%.1f ms)", more, c[0].Wall())
				harness.Goal(b, fmt.Sprintf("hook, %s, %d closed", name, closed), measured, "10 ms", more <= 10)
			}
		})
	}
}

type step struct {
	input   string
	command []string
}

// medians runs the steps in turn. In their input, UNIQUE is a new word each time.
func medians(b *testing.B, u harness.User, steps ...step) []harness.Timings {
	const rounds = 21
	timings := make([]harness.Timings, len(steps))
	for range rounds {
		for i, s := range steps {
			cmd := u.Command(s.command[0], s.command[1:]...)
			cmd.Stdin = strings.NewReader(strings.ReplaceAll(s.input, "UNIQUE", rand.Text()))
			timings[i].Run(u, cmd)
		}
	}
	b.ReportMetric(0, "ns/op")
	return timings
}
