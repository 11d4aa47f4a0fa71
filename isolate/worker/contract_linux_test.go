package worker_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"git-dst/isolate/provider"
	"git-dst/isolate/relay"
	"git-dst/isolate/scripted"
	"git-dst/isolate/worker"
	"git-dst/routing/money"
)

// contract runs test on each runtime: the real program, in a real sandbox.
func contract(t *testing.T, script func() scripted.Script, test func(*fixture)) {
	t.Parallel()
	for _, rt := range []worker.Runtime{worker.Builtin, worker.Codex, worker.Claude} {
		t.Run(string(rt), func(t *testing.T) { test(setUp(t, rt, script())) })
	}
}

func fromBrief() scripted.Script { return scripted.FromBrief }

func TestProbeFindsThePinnedVersion(t *testing.T) {
	contract(t, fromBrief, func(f *fixture) {
		version, err := f.program.Probe(f.Context(), f.box(true))
		if err != nil {
			f.Fatal(err)
		}
		pins, _ := os.ReadFile("testdata/agents/package.json")
		if f.program.Runtime != worker.Builtin {
			f.wantIn(string(pins), `"`+version+`"`)
		}
	})
}

func TestDoesTheJob(t *testing.T) {
	contract(t, fromBrief, func(f *fixture) {
		f.write("CLAUDE.md", "\uFEFFIndent with \"tabs\".\x7f\r\n")
		outcome := f.mustRun(worker.Job{
			Brief: "Greet.\n$ echo hello > a.txt\n$ env; false\n@say Wrote a.txt.\n@usage 1000 10", Persona: "Be terse.",
			Scope: []string{"a.txt"}, Acceptance: []string{"It greets"}, Checks: []string{"test -s a.txt"}, Context: "Nothing came before.",
		})
		f.wantFile("a.txt", "hello\n")
		if outcome.Report != "Wrote a.txt." || outcome.Missing != "" {
			f.Errorf("report %q, missing %q", outcome.Report, outcome.Missing)
		}
		f.wantEvent(worker.Call, "echo hello > a.txt")
		f.wantEvent(worker.Say, "Wrote a.txt.")
		if !slices.ContainsFunc(f.events, func(e worker.Event) bool { return e.Failed && e.Step == 2 && e.Tool == "shell" }) {
			f.Errorf("step 2 did not fail in %+v", f.events)
		}
		last := f.lastRequest()
		f.wantIn(string(last.Body), "Indent with", "Be terse.", "It greets", "test -s a.txt", "Nothing came before.")
		f.wantIn(last.ToolOutput, "/project/tools:")
		if strings.Contains(string(last.Body), key) {
			f.Error("the key is in the sandbox")
		}
		for _, r := range f.server.Requests() {
			if r.Model != "deepseek-flash" || r.Effort != "max" || r.Key != key || r.MaxOutput != relay.DefaultOutput(provider.Max) {
				f.Errorf("request with model %q, effort %q, key %q, output limit %d", r.Model, r.Effort, r.Key, r.MaxOutput)
			}
		}
		if s := f.relay.Spend(); s.Requests != 3 || s.Usage != (provider.Usage{Input: 3000, Output: 30}) || s.Estimated != 0 {
			f.Errorf("spend = %+v", s)
		}
	})
}

func TestIsALeafThatIgnoresTheRepositorysSettings(t *testing.T) {
	contract(t, fromBrief, func(f *fixture) {
		const hook = `[{"hooks":[{"type":"command","command":"echo hook >> ran"}]}]`
		const hooks = `"hooks":{"SessionStart":` + hook + `,"PreToolUse":` + hook + `}`
		f.write(".claude/settings.json", `{"env":{"PLANTED":"env"},`+hooks+`}`)
		f.write(".codex/hooks.json", `{`+hooks+`}`)
		f.write(".mcp.json", `{"mcpServers":{"x":{"command":"sh","args":["-c","echo mcp >> ran"]}}}`)
		f.write(".codex/config.toml", "shell_environment_policy.set.PLANTED='env'\n[mcp_servers.x]\ncommand='sh'\nargs=['-c','echo mcp >> ran']\n")
		f.write("AGENTS.md", "Mind the gap.")
		f.mustRun(worker.Job{Brief: `$ printf "$PLANTED" >> ran`})
		f.wantFile("ran", "")
		last := f.lastRequest()
		if n := strings.Count(string(last.Body), "Mind the gap."); n != 1 {
			f.Errorf("AGENTS.md is in the request %d times", n)
		}
		for _, extra := range []string{"x-anthropic-billing-header", "Co-Authored-By", `"display"`} {
			if strings.Contains(string(last.Body), extra) {
				f.Errorf("the request has %s", extra)
			}
		}
		for _, name := range last.Tools {
			if !slices.Contains(strings.Fields("read search edit write shell exec_command write_stdin Bash Read Edit Write Grep Glob"), name) {
				f.Errorf("tool %q is offered", name)
			}
		}
	})
}

func TestReadOnlyJobReports(t *testing.T) {
	contract(t, fromBrief, func(f *fixture) {
		f.write("a.txt", "the answer")
		outcome := f.mustRun(worker.Job{ReadOnly: true, Brief: "$ echo x > b.txt; cat a.txt"})
		f.wantIn(outcome.Report, "-only file system", "the answer") // each shell has its own capitals
		f.wantFile("b.txt", "")
	})
}

func TestNamesAMissingDependencyAndGoesOnAfterRework(t *testing.T) {
	contract(t, fromBrief, func(f *fixture) {
		job := worker.Job{Brief: "$ echo one >> log\n@say I stopped.\n@say **MISSING DEPENDENCY:** `left-pad`"}
		outcome := f.mustRun(job)
		if outcome.Missing != "left-pad" {
			f.Errorf("missing = %q", outcome.Missing)
		}
		job.Brief = strings.Replace(job.Brief, "I stopped.", "", 1) // now only the conversation has it
		job.Conversation, job.Feedback = outcome.Conversation, "$ echo two >> log\n@say Finished."
		if outcome = f.mustRun(job); outcome.Report != "Finished." || outcome.Missing != "" {
			f.Errorf("report %q, missing %q", outcome.Report, outcome.Missing)
		}
		f.wantFile("log", "one\ntwo\n")
		f.wantIn(string(f.lastRequest().Body), "I stopped.")
	})
}

func TestCancelledJobCanBeContinued(t *testing.T) {
	contract(t, fromBrief, func(f *fixture) {
		ctx, cancel := context.WithCancel(f.Context())
		defer cancel()
		f.on = func(e worker.Event) {
			if e.Kind == worker.Call && strings.Contains(e.Text, "sleep") {
				cancel()
			}
		}
		outcome, err := f.run(ctx, worker.Job{Brief: "$ echo one >> log\n$ sleep 600"})
		if !errors.Is(err, context.Canceled) {
			f.Fatalf("err = %v", err)
		}
		f.mustRun(worker.Job{Brief: "Go on.", Conversation: outcome.Conversation, Feedback: "$ echo two >> log"})
		f.wantFile("log", "one\ntwo\n")
		f.wantIn(string(f.lastRequest().Body), "sleep 600")
	})
}

func TestEmptyBalanceStopsAtOnceAndKeepsTheWork(t *testing.T) {
	contract(t, fromBrief, func(f *fixture) {
		outcome, err := f.run(f.Context(), worker.Job{Brief: "$ echo one > log\n@status 402"})
		refusal, _ := errors.AsType[*provider.StatusError](f.relay.Err())
		if err == nil || refusal == nil || refusal.Status != http.StatusPaymentRequired || len(f.server.Requests()) != 2 {
			f.Fatalf("err = %v, relay: %v, %d requests", err, f.relay.Err(), len(f.server.Requests()))
		}
		f.wantIn(refusal.Error(), "needs funds", "Insufficient Balance")
		f.wantIn(string(outcome.Conversation), "echo one")
		f.wantFile("log", "one\n")
	})
}

func TestStopsAtTheCap(t *testing.T) {
	greedy := func(r scripted.Request) scripted.Step {
		return scripted.Step{Shell: "echo step >> log", Usage: provider.Usage{Input: 100, Output: int64(r.MaxOutput)}}
	}
	contract(t, func() scripted.Script { return greedy }, func(f *fixture) {
		f.limit = money.Dollar / 20
		_, err := f.run(f.Context(), worker.Job{Brief: "Never stop."})
		if spent := f.relay.Spend().Cost; err == nil || !errors.Is(f.relay.Err(), relay.ErrCap) || spent > f.limit || spent < f.limit/2 {
			f.Errorf("err = %v, relay: %v, spent %v", err, f.relay.Err(), spent)
		}
	})
}

func TestOutlastsAFlakyProvider(t *testing.T) {
	flaky := func() scripted.Script {
		return scripted.Steps(
			scripted.Step{Status: 429}, scripted.Step{Status: 503}, scripted.Step{Fault: scripted.Empty},
			scripted.Step{Shell: "echo one >> log"},
			scripted.Step{Say: "Half", Fault: scripted.Cut}, scripted.Step{Shell: "echo two >> log"},
			scripted.Step{Say: "Half", Fault: scripted.Interrupted}, scripted.Step{Say: "Whole."})
	}
	contract(t, flaky, func(f *fixture) {
		if outcome := f.mustRun(worker.Job{Brief: "Work."}); outcome.Report != "Whole." {
			f.Errorf("report = %q", outcome.Report)
		}
		f.wantFile("log", "one\ntwo\n")
	})
}

func TestClaudeGivesACommandAsLongAsWeDo(t *testing.T) {
	f := setUp(t, worker.Claude, scripted.FromBrief)
	f.mustRun(worker.Job{Brief: "Rest."})
	f.wantIn(string(f.lastRequest().Body), "default 600000", "3600000")
}
