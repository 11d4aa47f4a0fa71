package attempt_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"git-dst/flows/delegate/attempt"
	"git-dst/flows/delegate/delegatetest"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/task"
)

func TestAResultIsCapturedCheckedAndPublished(t *testing.T) {
	f := newFixture(t, "mkdir main; echo old >main/a; echo '*.log' >.gitignore")
	f.Shell("echo uncommitted >>main/a")
	f.plan("$ echo new >main/a; echo x >stray; echo y >main/run.log\n@say All done", "checks = ['grep new main/a', 'test -e main/run.log']")
	a := f.run("main", task.Ready)

	if got := f.Read(a.Tree, "main/a"); got != "new\n" || a.Stat.Files != 2 || a.OutOfScope != 1 {
		t.Errorf("main/a is %q, with %d files changed, %d out of scope", got, a.Stat.Files, a.OutOfScope)
	}
	if !slices.Equal(a.IgnoredNames, []string{"main/run.log"}) {
		t.Errorf("the ignored files are %v", a.IgnoredNames)
	}
	if runs := a.Checks.Runs; len(runs) != 2 || !runs[0].Passed() || runs[1].Passed() {
		t.Errorf("the checks should see the result without its ignored file: %+v", runs)
	}
	if a.Model == "" || a.Spend.Requests != len(f.Provider.Requests()) || !a.Worked || a.Ended.IsZero() {
		t.Errorf("the record is incomplete: %+v", a)
	}
	if report := f.log("main", a, transcript.Report); report != "All done" {
		t.Errorf("the report is %q", report)
	}
	if ref, err := f.repo.Ledger.ReadRef(task.ResultRefs + task.Path(f.id, "main", 1)); err != nil || ref != a.Result {
		t.Errorf("the result's ref is %q, want %q: %v", ref, a.Result, err)
	}
	if _, err := os.Stat(transcript.Dir(f.repo, f.id, "main", 1)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the attempt's directory is left: %v", err)
	}
	if !strings.Contains(strings.Join(f.notices, "\n"), "will not see your uncommitted edits to main/a") {
		t.Errorf("the notices are %q", f.notices)
	}
}

func TestAFailureBeforeTheWorkerSpendsNothing(t *testing.T) {
	for name, c := range map[string]struct {
		settings, check string
		cause           task.PreparationCause
		problem, output string
	}{
		"switched off while queued":   {settings: "enabled = false", check: "true", cause: task.Admission, problem: "off"},
		"a check's program is absent": {check: "no-such-program", cause: task.Environment, problem: "no-such-program"},
		"the prepare command fails": {
			settings: "prepare = 'echo broken; false'", check: "true", cause: task.Environment, problem: "status 1", output: "broken",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "touch a")
			f.plan("$ true", "checks = ['"+c.check+"']")
			f.Configure(c.settings)
			got := f.run("main", task.Failed).Failure
			if got.Stage != task.Preparation || got.Cause != c.cause || got.Output != c.output || len(got.Actions) == 0 {
				t.Errorf("the failure is %+v", got)
			}
			if !strings.Contains(got.Problem, c.problem) || strings.Contains(got.Problem, "\n") || !strings.Contains(got.Message, c.output) {
				t.Errorf("the problem is %q, and the message %q", got.Problem, got.Message)
			}
			if n := len(f.Provider.Requests()); n > 0 {
				t.Errorf("the provider got %d requests", n)
			}
		})
	}
}

func TestWorkIsKeptWhenTheProviderRefuses(t *testing.T) {
	f := newFixture(t, "touch a")
	f.plan("$ mkdir main; echo half >main/a\n@status 401")
	a := f.run("main", task.Failed)
	wantFailure(t, a.Failure, fault.Worker, task.Work, next.AuthSet, next.Rework)
	if !a.Failure.BadAccount || a.Worked || f.Read(a.Tree, "main/a") != "half\n" {
		t.Errorf("the record is %+v", a)
	}
}

func TestAResultThatCannotBeCapturedStaysOnDisk(t *testing.T) {
	f := newFixture(t, "touch a")
	f.plan("$ echo precious >note; truncate -s 1G huge")
	a := f.run("main", task.Failed)
	wantFailure(t, a.Failure, fault.Worker, task.Capture, next.GC)
	if note, err := os.ReadFile(a.Kept + "/note"); string(note) != "precious\n" || a.Result != "" {
		t.Errorf("the kept note is %q (%v), and the result %q", note, err, a.Result)
	}
}

func TestAnAttemptHaltedInItsChecksNeedsNoWorkerAgain(t *testing.T) {
	f := newFixture(t, "touch a")
	f.plan("$ mkdir main; touch main/a", "checks = ['test -e main/a']")
	ctx, halt := context.WithCancel(t.Context())
	f.beforeUpdate = func() error { halt(); return nil } // the first update saves the result
	f.Must(f.try(ctx, "main"))
	wantFailure(t, f.last("main", task.Halted).Failure, fault.Interrupted, task.Checking)

	requests := len(f.Provider.Requests())
	f.change("main", func(t *task.Task, d *task.Deliverable) error { return t.Apply(d, task.Resume) })
	a := f.run("main", task.Ready)
	if a.N != 1 || a.Failure != nil || a.Checks.Outcome() != task.ChecksPassed || len(f.Provider.Requests()) != requests {
		t.Errorf("after %d more requests the record is %+v", len(f.Provider.Requests())-requests, a)
	}
}

func TestAReworkMustResolveItsConflicts(t *testing.T) {
	f := newFixture(t, "mkdir main; echo base >main/a")
	f.plan("$ echo worker >main/a; echo more >main/b")
	f.run("main", task.Ready)
	f.Commit("echo user >main/a")

	a := f.rework("$ true", task.Failed)
	wantFailure(t, a.Failure, fault.Conflict, task.Work, next.Diff, next.Rework)
	if !f.sent("Resolve the conflicts in main/a") {
		t.Error("the worker was not told of the conflict")
	}
	a = f.rework("$ echo both >main/a", task.Ready)
	if len(a.Conflicts) > 0 || f.Read(a.Tree, "main/a") != "both\n" || f.Read(a.Tree, "main/b") != "more\n" {
		t.Errorf("the record is %+v", a)
	}
}

func TestANewerWithholdRuleHidesWhatAWorkerMoved(t *testing.T) {
	f := newFixture(t, "mkdir main; echo Zelda >main/a")
	f.plan("$ mv main/a main/b", "checks = ['cat main/* || true']")
	f.run("main", task.Ready)
	f.Configure("withhold = ['main/']")
	for range 2 { // the second time, the last attempt had the rule too
		a := f.rework("$ cat main/*; mkdir -p main; echo mine >main/own", task.Ready)
		if output := f.log("main", a, transcript.CheckOutput); f.sent("Zelda") || strings.Contains(output, "Zelda") || !strings.Contains(output, "mine") {
			t.Fatalf("attempt %d: sent to the provider: %t; the checks saw %q", a.N, f.sent("Zelda"), output)
		}
		if f.Read(a.Tree, "main/b") != "Zelda\n" {
			t.Fatalf("attempt %d lost the move", a.N)
		}
	}
}

func TestAReviewIsCorrectedAndThenRecorded(t *testing.T) {
	const finding = `{"verdict": "revise", "findings": [{"severity": "HIGH", "problem": "It is  empty"}]}`
	for report, state := range map[string]task.State{finding: task.Ready, `{"verdict": "revise"}`: task.Failed} {
		t.Run(string(state), func(t *testing.T) {
			f := newFixture(t, "touch a")
			f.id = f.Launch(delegatetest.Deliverable("main", "$ mkdir main; echo reviewed-line >main/a") +
				"[[deliverables]]\nid = 'review'\nrole = 'reviewer'\nkind = 'review'\nneeds = ['main']\nbrief = '''Review\n@say " + report + "'''").ID
			f.run("main", task.Ready)
			a := f.run("review", state)
			if !f.sent("+reviewed-line") {
				t.Error("the reviewer was not shown the diff")
			}
			if state == task.Failed {
				wantFailure(t, a.Failure, fault.Worker, task.Work, next.Show, next.Rework)
				if a.Spend.Requests != 4 || !f.sent("needs a finding") {
					t.Errorf("it took %d requests, want one and three corrections", a.Spend.Requests)
				}
			} else if want := (task.Finding{Deliverable: "main", Severity: "high", Problem: "It is empty"}); !slices.Equal(a.Review.Findings, []task.Finding{want}) {
				t.Errorf("the review is %+v", a.Review)
			}
		})
	}
}

// The child's files reach the parent, and all of them a later process, if this one cannot record them.
func TestWorkIsSalvagedFromWhereItLastMoved(t *testing.T) {
	f := newFixture(t, "touch a")
	f.Configure("roles.worker.max_depth = 2")
	f.plan(`$ mkdir main; echo parent >main/a
@tool delegate {"role": "worker", "task": "Part\n$ echo child >>main/a"}
$ echo parent again >>main/a`, "role = 'worker'")
	full := errors.New("the disk is full")
	f.beforeUpdate = func() error { return full }
	if err := f.try(t.Context(), "main"); !errors.Is(err, full) {
		t.Fatalf("got %v, want the ledger's error", err)
	}

	left := f.Task(f.id)
	failure, err := attempt.Salvage(t.Context(), f.Open(), left, left.Get("main"))
	f.Must(err)
	wantFailure(t, failure, fault.Worker, task.Work, next.Diff, next.Rework)
	a := f.last("main", task.Failed)
	if got := f.Read(a.Tree, "main/a"); got != "parent\nchild\nparent again\n" {
		t.Errorf("main/a is %q", got)
	}
	if len(a.Children) != 1 || a.Children[0].Depth != 2 || a.Spend.Requests != len(f.Provider.Requests()) {
		t.Errorf("the children are %+v, and %d of %d requests are charged", a.Children, a.Spend.Requests, len(f.Provider.Requests()))
	}
}
