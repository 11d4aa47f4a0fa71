package worker_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"git-dst/isolate/scripted"
	"git-dst/isolate/wire"
	"git-dst/isolate/worker"
)

func TestFirstRequestIsSmall(t *testing.T) {
	f := setUp(t, worker.Builtin, scripted.FromBrief)
	f.mustRun(worker.Job{})
	n := len(f.lastRequest().Body)
	t.Logf("%d bytes", n)
	if n > 4000 {
		t.Error("that is over 4 KB")
	}
}

// The scripted provider refuses any assistant message without its reasoning,
// also one that called no tool, as the first report here did not.
func TestConversationOnlyGrowsEvenAcrossRework(t *testing.T) {
	f := setUp(t, worker.Builtin, scripted.FromBrief)
	job := worker.Job{Context: "A report.", Brief: `@tool write {"path":"d/a","content":"<one>"}
@tool edit {"path":
@tool edit {"path":"d/a","old":"one","new":"two"}`}
	job.Conversation, job.Feedback = f.mustRun(job).Conversation, `@tool search {"pattern":"two"}`
	f.wantEvent(worker.Output, "not a JSON object")
	f.wantIn(f.mustRun(job).Report, "d/a:1:<two>")
	var before []byte
	for i, r := range f.server.Requests() {
		if !bytes.HasPrefix(r.Body, before) {
			t.Fatalf("request %d does not continue the one before:\n%s\n%s", i, before, r.Body)
		}
		before = bytes.TrimSuffix(r.Body, []byte("]}"))
	}
	if n := strings.Count(f.lastRequest().Prompt, "A report."); n != 1 {
		t.Errorf("the context was sent %d times", n)
	}
}

func TestAnotherModelGetsARecap(t *testing.T) {
	f := setUp(t, worker.Builtin, scripted.FromBrief)
	outcome := f.mustRun(worker.Job{Brief: "$ echo one"})
	f.model = "deepseek-v4-pro"
	f.mustRun(worker.Job{Conversation: outcome.Conversation})
	if last := f.lastRequest(); last.Turn != 0 || !strings.Contains(last.Prompt, "You called shell: echo one") {
		t.Errorf("request = %s", last.Body)
	}
}

func TestChecksRunBeforeTheReportIsTaken(t *testing.T) {
	const check = "echo >> runs; cat fixed"
	shell, say := func(s string) scripted.Step { return scripted.Step{Shell: s} }, scripted.Step{Say: "Done."}
	for name, test := range map[string]struct {
		steps          []scripted.Step
		requests, runs int
	}{
		"sent back, then fixed":  {[]scripted.Step{shell("true"), say, shell("touch fixed"), say}, 4, 2},
		"sent back, and gave up": {[]scripted.Step{shell("true"), say}, 3, 1},
		"it ran them itself":     {[]scripted.Step{shell("touch fixed"), shell(check), say}, 3, 1},
		"it went on after them":  {[]scripted.Step{shell("touch fixed"), shell(check), shell("true"), say}, 4, 2},
		"a dependency is absent": {[]scripted.Step{shell("true"), {Say: "MISSING DEPENDENCY: x"}}, 2, 0},
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t, worker.Builtin, scripted.Steps(test.steps...))
			f.mustRun(worker.Job{Checks: []string{check}})
			f.wantFile("runs", strings.Repeat("\n", test.runs))
			if n := len(f.server.Requests()); n != test.requests {
				t.Errorf("%d requests, want %d", n, test.requests)
			}
			if strings.HasPrefix(name, "sent back") {
				f.wantIn(f.lastRequest().Prompt, "fixed: No such file")
			}
		})
	}
}

func TestModelThatGetsNowhereIsStoppedWithItsReport(t *testing.T) {
	for want, period := range map[string]int{"repeating the same calls": 3, "all of its 300 steps": 1000} {
		f := setUp(t, worker.Builtin, func(r scripted.Request) scripted.Step {
			if len(r.Tools) == 0 {
				return scripted.Step{Say: "I am lost."}
			}
			return scripted.Step{Tool: "read", Args: fmt.Appendf(nil, `{"path":"%d"}`, r.Turn%period)}
		})
		f.limit *= 10
		outcome, err := f.run(t.Context(), worker.Job{})
		if !errors.Is(err, worker.ErrStuck) || !strings.Contains(err.Error(), want) || outcome.Report != "I am lost." {
			t.Errorf("report %q, err %v", outcome.Report, err)
		}
	}
}

func TestUnusableRepliesAreNotActedOn(t *testing.T) {
	cut := scripted.Step{Shell: "touch half", Fault: scripted.Truncated}
	f := setUp(t, worker.Builtin, scripted.Steps(cut, cut, scripted.Step{}, scripted.Step{Shell: "ls"}, scripted.Step{Say: "Whole."}))
	if report, last := f.mustRun(worker.Job{}).Report, f.lastRequest(); report != "Whole." || last.MaxOutput != 131_072 || last.ToolOutput != "(no output)" {
		t.Errorf("report %q after %s", report, last.Body)
	}
	f = setUp(t, worker.Builtin, scripted.Steps(scripted.Step{}))
	if _, err := f.run(t.Context(), worker.Job{}); !errors.Is(err, worker.ErrStuck) {
		t.Errorf("err = %v", err)
	}
}

func TestCallThatWasOnlyMeantIsNoReport(t *testing.T) {
	f := setUp(t, worker.Builtin, scripted.Steps(
		scripted.Step{Say: "Now let me write the file:\n"},
		scripted.Step{Say: "<｜DSML｜tool_calls>\n<｜DSML｜invoke name=\"shell\">\n</｜DSML｜invoke>\n</｜DSML｜tool_calls>"},
		scripted.Step{Shell: "echo one > a"},
		scripted.Step{Say: "<tool_call>\n{}\n</tool_call>"},
		scripted.Step{Say: "```json\n" + `{"name": "shell", "arguments": {"command": "ls"}}` + "\n```"},
		scripted.Step{Say: `The parser now reads <tool_call> and {"name": 1, "arguments": 2}: see a.`}))
	f.wantIn(f.mustRun(worker.Job{}).Report, "The parser now reads")
	f.wantFile("a", "one\n")
}

func TestTimingsDoNotHideACircle(t *testing.T) {
	f := setUp(t, worker.Builtin, func(scripted.Request) scripted.Step { return scripted.Step{Shell: "echo FAIL 0.$$s"} })
	if _, err := f.run(t.Context(), worker.Job{}); !errors.Is(err, worker.ErrStuck) || len(f.server.Requests()) > 20 {
		t.Errorf("%v after %d requests", err, len(f.server.Requests()))
	}
}

// Ollama refuses a conversation in which any call's arguments are not an object.
func TestPastCallsAreWellFormed(t *testing.T) {
	f := setUp(t, worker.Builtin, scripted.FromBrief)
	f.mustRun(worker.Job{Brief: `@tool read ["a"]` + "\n" + `@tool Bash {"cmd":"echo one > a"}`})
	f.wantFile("a", "one\n")
	f.wantIn(string(f.lastRequest().Body), `"name":"read","arguments":"{}"`, `"name":"shell","arguments":"{\"command\":`)
}

func TestDeepSeekGetsItsReasoningBackOnTheResponsesWire(t *testing.T) {
	f := setUp(t, worker.Builtin, scripted.FromBrief)
	f.provider.Wire = wire.Responses.Name
	job := worker.Job{Brief: "$ echo one"}
	job.Conversation, job.Feedback = f.mustRun(job).Conversation, "$ echo two"
	f.wantIn(f.mustRun(job).Report, "two")
	f.wantIn(string(f.lastRequest().Body), "reasoning_text")
}

func TestCompaction(t *testing.T) {
	const serverBytes = 32_000
	for name, declared := range map[string]int{"near the declared limit": serverBytes / 4, "when the server's is lower": 16_000} {
		t.Run(name, func(t *testing.T) {
			refused := false
			f := setUp(t, worker.Builtin, func(r scripted.Request) scripted.Step {
				switch {
				case len(r.Body) > serverBytes:
					refused = true
					return scripted.Step{Status: http.StatusBadRequest, Say: "This model's maximum context length is 8000 tokens."}
				case len(r.Tools) == 0 || bytes.Contains(r.Body, []byte("tool_choice")):
					t.Error("the request for notes misses the cache")
					fallthrough
				case strings.Contains(r.Prompt, "will be cleared"):
					return scripted.Step{Say: "I counted a lot."}
				case strings.Contains(r.Prompt, "I counted a lot."):
					return scripted.Step{Say: "Done."}
				}
				return scripted.Step{Shell: fmt.Sprint("seq ", 9000+r.Turn)}
			})
			f.provider.Context = declared
			outcome := f.mustRun(worker.Job{Brief: "Count."})
			f.wantIn(f.lastRequest().Prompt, "Count.")
			if len(outcome.Conversation) > serverBytes/4 || refused != (declared*4 > serverBytes) {
				t.Errorf("%d bytes are left; refused: %t", len(outcome.Conversation), refused)
			}
		})
	}
}

func TestSteeringArrivesAtALaterStep(t *testing.T) {
	f := setUp(t, worker.Builtin, func(r scripted.Request) scripted.Step {
		if strings.Contains(r.Prompt, "Use tabs.") {
			return scripted.Step{Say: "I will."}
		}
		return scripted.Step{Shell: fmt.Sprint("sleep .01; echo ", r.Turn)}
	})
	messages := make(chan string, 1)
	f.on = func(e worker.Event) {
		if e.Kind == worker.Call && e.Step == 1 {
			messages <- "Use tabs."
		}
	}
	f.wantIn(f.mustRun(worker.Job{Messages: messages}).Report, "I will.")
	f.wantEvent(worker.Message, "Use tabs.")
}

func TestOnlyAllowedToolsRun(t *testing.T) {
	f := setUp(t, worker.Builtin, scripted.FromBrief)
	outcome := f.mustRun(worker.Job{Brief: "$ echo x > a", Tools: []string{"read", "search"}, Checks: []string{"echo x > a"}})
	f.wantIn(outcome.Report, `no tool "shell"`)
	f.wantFile("a", "")
	if tools := f.lastRequest().Tools; !slices.Equal(tools, []string{"read", "search"}) {
		t.Errorf("offered %v", tools)
	}
}

func TestBackgroundProcessLivesOn(t *testing.T) {
	f := setUp(t, worker.Builtin, scripted.FromBrief)
	outcome := f.mustRun(worker.Job{Brief: "$ mkfifo /tmp/a /tmp/b; (cat /tmp/a; echo alive > /tmp/b) &\n$ echo noise > /tmp/a; timeout 60 cat /tmp/b"})
	f.wantIn(outcome.Report, "alive")
}

func TestEventsAreBoundedAndTheReportIsWhole(t *testing.T) {
	long := "\x1b[2J\u202e\n" + strings.Repeat("word ", 50_000)
	args, _ := json.Marshal(map[string]string{"path": long})
	f := setUp(t, worker.Builtin, scripted.Steps(scripted.Step{Tool: long, Args: args}, scripted.Step{Say: long}))
	if report := f.mustRun(worker.Job{}).Report; report != long {
		t.Errorf("the report has %d of %d bytes", len(report), len(long))
	}
	for _, e := range f.events {
		if action := e.Action(); len(e.Text)+len(e.Tool) > 9000 || len(action) > 110 || strings.ContainsAny(action, "\x1b\u202e\n") {
			t.Errorf("%s event of %d bytes with action %q", e.Kind, len(e.Text), action)
		}
	}
}
