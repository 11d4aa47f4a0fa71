package worker

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"git-dst/isolate/provider"
	"git-dst/isolate/relay"
	"git-dst/isolate/scripted"
	"git-dst/isolate/wire"
)

// served is the built-in worker run in this process, in an empty directory, with the host's
// record of its output. There is no sandbox, so a script must do only what a test itself may.
type served struct {
	*run
	requests []scripted.Request
}

func serveInProcess(t *testing.T, o order, script scripted.Script) served {
	t.Helper()
	server, err := scripted.Start(script)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	p := provider.Provider{BaseURL: server.URL}
	o.Job.Limits = p.Model("any")
	input, err := json.Marshal(o)
	if err != nil {
		t.Fatal(err)
	}
	r := &run{job: o.Job, conversation: o.Past, abort: func(err error) { t.Error(err) }}
	if err := serve(t.Context(), bytes.NewReader(input), r.lines(r.update), relay.New(relay.Config{Provider: p}).Do); err != nil || !r.finished {
		t.Fatalf("finished %t: %v", r.finished, err)
	}
	return served{r, server.Requests()}
}

func (s served) last() scripted.Request { return s.requests[len(s.requests)-1] }

func writeStep(name string) scripted.Step {
	return scripted.Step{Tool: "write", Args: fmt.Appendf(nil, `{"path":%q,"content":"text"}`, name)}
}

var tooLong = scripted.Step{Status: http.StatusBadRequest, Say: "This exceeds the context window."}

func TestAReportIsSentBackOnlySoOften(t *testing.T) {
	t.Chdir(t.TempDir())
	s := serveInProcess(t, order{Job: Job{Checks: []string{"true", "echo broken; false"}}}, func(r scripted.Request) scripted.Step {
		if r.Turn%2 == 0 {
			return writeStep(fmt.Sprint(r.Turn))
		}
		return scripted.Step{Say: "Fixed."}
	})
	told := s.last().Prompt
	if s.report != "Fixed." || strings.Count(told, "The check `echo broken; false` fails:\n  broken") != maxSendBacks || strings.Contains(told, "`true` fails") {
		t.Errorf("report %q after being told %s", s.report, told)
	}
}

func TestRepliesThatAreAlwaysCutAreNeitherRunNorKept(t *testing.T) {
	t.Chdir(t.TempDir())
	cut := writeStep("half")
	cut.Fault = scripted.Truncated
	s := serveInProcess(t, order{}, func(scripted.Request) scripted.Step { return cut })
	if _, err := os.Stat("half"); err == nil || !errors.Is(s.failure, ErrStuck) || len(s.requests) != maxSlips+1 {
		t.Errorf("%v after %d requests; the cut call's file: %v", s.failure, len(s.requests), err)
	}
	if s.last().Turn != 0 || strings.Count(s.last().Prompt, "was discarded") != maxSlips {
		t.Errorf("the last request was %s", s.last().Body)
	}
}

func TestAWorkerThatRepeatsItselfIsWarnedAndThenAskedForItsAccount(t *testing.T) {
	t.Chdir(t.TempDir())
	s := serveInProcess(t, order{}, func(r scripted.Request) scripted.Step {
		if strings.Contains(r.Prompt, "You must stop now") {
			return scripted.Step{Say: "It is not there."}
		}
		return scripted.Step{Tool: "read", Args: []byte(`{"path":"absent"}`)}
	})
	warned := slices.IndexFunc(s.requests, func(r scripted.Request) bool { return strings.Contains(r.ToolOutput, "made this call before") })
	if warned != warnRepeats+1 || len(s.requests) != stopRepeats+2 || s.report != "It is not there." || !errors.Is(s.failure, ErrStuck) {
		t.Errorf("warned in request %d of %d; report %q, %v", warned, len(s.requests), s.report, s.failure)
	}
}

func TestNotesAreAskedForFromAsMuchAsFits(t *testing.T) {
	t.Chdir(t.TempDir())
	var notesFrom []int
	s := serveInProcess(t, order{Job: Job{Brief: "Write files."}}, func(r scripted.Request) scripted.Step {
		wantsNotes := strings.Contains(r.Prompt, summaryRequest)
		if wantsNotes {
			notesFrom = append(notesFrom, r.Turn)
		}
		switch {
		case r.Turn >= 8, wantsNotes && r.Turn > 2:
			return tooLong
		case wantsNotes:
			return scripted.Step{Say: "Eight are written."}
		case strings.Contains(r.Prompt, "Eight are written."):
			return scripted.Step{Say: "Done."}
		}
		return writeStep(fmt.Sprint(r.Turn))
	})
	// The provider would refuse a tool's answer whose call had been dropped.
	if s.failure != nil || !slices.Equal(notesFrom, []int{8, 4, 2}) || s.last().Turn != 0 || !strings.Contains(s.last().Prompt, "Write files.") {
		t.Errorf("%v, with notes asked for from %v steps, and then %s", s.failure, notesFrom, s.last().Body)
	}
}

func TestABriefThatIsTooLongIsNotCompacted(t *testing.T) {
	t.Chdir(t.TempDir())
	s := serveInProcess(t, order{}, scripted.Steps(tooLong))
	if len(s.requests) != 1 || !strings.Contains(fmt.Sprint(s.failure), "context window") || errors.Is(s.failure, ErrStuck) {
		t.Errorf("%v after %d requests", s.failure, len(s.requests))
	}
}

func TestTheLoopStopsForAHostToolAndGoesOnFromItsAnswer(t *testing.T) {
	t.Chdir(t.TempDir())
	job := Job{Brief: `@tool consult {"problem":"Stuck"}`, HostTools: []wire.Function{{Name: "consult", Parameters: []byte("{}")}}}
	s := serveInProcess(t, order{Job: job}, scripted.FromBrief)
	if s.asked == nil || s.asked.Tool != "consult" || string(s.asked.Arguments) != `{"problem":"Stuck"}` {
		t.Fatalf("it asked %+v", s.asked)
	}
	s.resume(s.job.Answering(*s.asked, "Try again.", nil).resumed)
	s = serveInProcess(t, order{Job: job, Past: s.past, Steps: s.step}, scripted.FromBrief)
	if s.report != "Try again." || len(s.requests) != 1 {
		t.Errorf("report %q after %d requests", s.report, len(s.requests))
	}
}

func TestReworkIsToldOfChangedContextOnly(t *testing.T) {
	t.Chdir(t.TempDir())
	past := serveInProcess(t, order{Job: Job{Context: "First report."}}, scripted.FromBrief).conversation
	for context, want := range map[string]int{"First report.": 1, "Second report.": 2} {
		s := serveInProcess(t, order{Job: Job{Context: context, Feedback: "Again."}, Past: past}, scripted.FromBrief)
		if told := s.last().Prompt; strings.Count(told, "<context>") != want || !strings.Contains(told, "Again.") {
			t.Errorf("with %q it was told %s", context, told)
		}
	}
}

func TestWhichInstructionsAWorkerReads(t *testing.T) {
	for name, test := range map[string]struct{ agents, claude, want string }{
		"AGENTS.md first":    {"Tabs", "Spaces", "Tabs"},
		"unless it is blank": {" \n", "Spaces", "Spaces"},
		"as plain text":      {"\uFEFFa\r\nb\x00", "", "a\nb"},
		"up to a limit":      {"0123456789abc", "", "0123456789\n[… read AGENTS.md for the rest]"},
	} {
		t.Chdir(t.TempDir())
		if err := errors.Join(os.WriteFile("AGENTS.md", []byte(test.agents), 0o644), os.WriteFile("CLAUDE.md", []byte(test.claude), 0o644)); err != nil {
			t.Fatal(err)
		}
		if got := readInstructions(10); got != test.want {
			t.Errorf("%s: %q", name, got)
		}
	}
}
