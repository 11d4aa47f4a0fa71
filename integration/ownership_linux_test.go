package integration_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"git-dst/flows/task"
	"git-dst/integration/harness"
	"git-dst/isolate/scripted"
)

// sharedTask is a registered plan whose workers get no answer until they are let go.
type sharedTask struct {
	harness.User
	id    string
	letGo func()
}

func newSharedTask(t *testing.T, plan string) sharedTask {
	gate := make(chan struct{})
	s := sharedTask{letGo: sync.OnceFunc(func() { close(gate) })}
	s.User = newProject(t, func(scripted.Request) scripted.Step {
		<-gate
		return scripted.Step{Say: "ok"}
	})
	t.Cleanup(s.letGo)
	if plan != "" {
		s.Write("../plan.toml", plan)
		s.id, _, _ = strings.Cut(s.Run("dst", "plan", "../plan.toml"), " ")
	}
	return s
}

const twoApart = "[[deliverables]]\nid = 'a'\nbrief = 'Part a.'\n[[deliverables]]\nid = 'b'\nbrief = 'Part b.'\n"

func (s sharedTask) requests(name string) int {
	return len(slices.DeleteFunc(s.Provider.Requests(), func(r scripted.Request) bool { return !strings.Contains(r.Prompt, "Part "+name+".") }))
}

// start runs a command for a part of the task, and returns once the named worker is at work.
func (s sharedTask) start(part, name string, flags ...string) *exec.Cmd {
	s.T.Helper()
	cmd := s.Start(s.Command("dst", append([]string{"run", "--task", s.id + part}, flags...)...))
	s.Eventually(name+" is at work", func() bool { return s.requests(name) > 0 })
	return cmd
}

func (s sharedTask) exits(cmd *exec.Cmd, status int) {
	s.T.Helper()
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != status {
		s.T.Fatalf("%q: %v, want exit status %d", cmd.Args, cmd.ProcessState, status)
	}
}

func (s sharedTask) is(name string, want task.State) {
	s.T.Helper()
	s.Run("dst", "status") // which recovers from any crash
	if got := s.Recorded(s.id).Get(name).State; got != want {
		s.T.Fatalf("%s is %s, want %s", name, got, want)
	}
}

// finishesUndisturbed checks that a deliverable still runs, and ends on its first attempt and first request.
func (s sharedTask) finishesUndisturbed(name string) {
	s.T.Helper()
	s.is(name, task.Running)
	s.letGo()
	s.Run("dst", "wait", s.id+"/"+name)
	s.is(name, task.Ready)
	if attempts := len(s.Recorded(s.id).Get(name).Attempts); attempts != 1 || s.requests(name) != 1 {
		s.T.Errorf("%s took %d attempts and %d requests", name, attempts, s.requests(name))
	}
}

func TestADeadlineStopsOnlyTheWorkOfItsCommand(t *testing.T) {
	s := newSharedTask(t, twoApart)
	first := s.start("/a", "a", "--timeout", "8s")
	s.start("/b", "b", "--detach")
	s.exits(first, 124)
	s.is("a", task.Halted)
	s.finishesUndisturbed("b")
}

func TestASignalStopsOnlyTheWorkOfItsCommand(t *testing.T) {
	t.Parallel()
	for signal, want := range map[syscall.Signal]struct {
		status int
		state  task.State
	}{syscall.SIGINT: {130, task.Halted}, syscall.SIGHUP: {130, task.Halted}, syscall.SIGKILL: {-1, task.Failed}} {
		t.Run(signal.String(), func(t *testing.T) {
			s := newSharedTask(t, twoApart)
			first, second := s.start("/a", "a"), s.start("/b", "b")
			s.Must(first.Process.Signal(signal))
			s.exits(first, want.status)
			s.is("a", want.state)
			s.finishesUndisturbed("b")
			s.exits(second, 0)
		})
	}
}

func TestALaterCommandForTheWholeTaskStopsOnlyWhatItStarted(t *testing.T) {
	s := newSharedTask(t, twoApart)
	first, second := s.start("/a", "a"), s.start("", "b")
	s.Must(second.Process.Signal(syscall.SIGINT))
	s.exits(second, 130)
	s.is("b", task.Halted)
	s.finishesUndisturbed("a")
	s.exits(first, 0)
}

func TestACommandReturnsWhileAnothersWorkBuildsOnItsResult(t *testing.T) {
	gates := map[string]chan struct{}{"a": make(chan struct{}), "b": make(chan struct{})}
	s := sharedTask{letGo: sync.OnceFunc(func() { close(gates["b"]) })}
	s.User = newProject(t, func(r scripted.Request) scripted.Step {
		name := "a"
		if strings.Contains(r.Prompt, "Part b.") {
			name = "b"
		}
		select {
		case <-gates[name]:
		case <-t.Context().Done():
		}
		return scripted.Step{Say: "ok"}
	})
	s.Write("../plan.toml", twoApart+"needs = 'a'\n")
	s.id, _, _ = strings.Cut(s.Run("dst", "plan", "../plan.toml"), " ")
	first := s.start("/a", "a", "--timeout", "30s")
	s.Run("dst", "run", "--task", s.id+"/b", "--detach")
	close(gates["a"])
	s.exits(first, 0)
	s.Eventually("b is at work", func() bool { return s.requests("b") > 0 })
	s.finishesUndisturbed("b")
}

func TestAnAgentsWorkOutlivesItsCancelledCallAndAnothersInterrupt(t *testing.T) {
	s := newSharedTask(t, "")
	client := s.Connect()
	plan := func(arguments string, name string) {
		ctx, cancel := context.WithCancel(t.Context())
		var calling sync.WaitGroup
		calling.Go(func() {
			if result, err := client.CallTool(ctx, &sdk.CallToolParams{Name: "plan", Arguments: json.RawMessage(arguments)}); err == nil {
				t.Errorf("the call ended by itself: %s", result.Content[0].(*sdk.TextContent).Text)
			}
		})
		s.Eventually(name+" is at work", func() bool { return s.requests(name) > 0 })
		cancel()
		calling.Wait()
	}
	const part = `"deliverables": [{"id": "%[1]s", "brief": "Part %[1]s.", "kind": "research", "scope": ["README"], "acceptance": ["It is answered"], ` +
		`"features": {"coupling": "local", "clarity": "clear", "risk": "low"}}]`
	plan("{"+fmt.Sprintf(part, "a")+"}", "a")
	s.id = string(s.Tasks()[0].ID)
	s.is("a", task.Running)

	s.Run("dst", "halt", s.id)
	person := s.Start(s.Command("dst", "resume", s.id))
	s.Eventually("a is at work again", func() bool { return s.requests("a") > 1 })
	plan(`{"task": "`+s.id+`", `+fmt.Sprintf(part, "b")+"}", "b")
	s.Must(person.Process.Signal(syscall.SIGINT))
	s.exits(person, 130)
	s.finishesUndisturbed("b")
}

func TestATasksCapHoldsAcrossTheCommandsThatRunIt(t *testing.T) {
	const steps, limit = 12, 6000 // in millionths of a dollar; either worker alone would pass it
	u := newProject(t, scripted.FromBrief)
	brief := "Spend\n@usage 1000 300" + strings.Repeat("\n$ sleep 0.2", steps)
	u.Write("../plan.toml", fmt.Sprintf("[[deliverables]]\nid = 'a'\nbrief = '''%s'''\n[[deliverables]]\nid = 'b'\nbrief = '''%[1]s'''\n", brief))
	id, _, _ := strings.Cut(u.Run("dst", "plan", "../plan.toml"), " ")
	for _, name := range []string{"a", "b"} {
		u.Run("dst", "run", "--detach", "--max-task-cost", "0.006", "--task", id+"/"+name)
	}
	u.Dst(70, "spending cap reached", "wait", id)
	if spend := u.Recorded(id).Spend(); spend.Cost > limit || spend.Requests < 2 {
		t.Errorf("%d requests cost %v", spend.Requests, spend.Cost)
	}
}

func TestATasksCapCountsWhatAKilledCommandSpent(t *testing.T) {
	const limit = 6000 // in millionths of a dollar; one request can take it all
	s := newSharedTask(t, twoApart)
	s.Run("dst", "config", "set", "max_workers", "1")
	first := s.start("/a", "a", "--max-task-cost", "0.006")
	second := s.Start(s.Command("dst", "run", "--task", s.id+"/b", "--max-task-cost", "0.006"))
	s.Eventually("b is queued", func() bool { return s.Recorded(s.id).Get("b").State == task.Queued })
	s.Must(first.Process.Kill())
	_ = first.Wait()
	s.letGo()
	s.exits(second, 70)
	s.is("a", task.Failed)
	if spend := s.Recorded(s.id).Spend(); spend.Cost > limit || s.requests("b") > 0 {
		t.Errorf("%d requests cost %v", spend.Requests, spend.Cost)
	}
}

func TestAQuestionDoesNotWaitForTheWholeOfALargePlan(t *testing.T) {
	const size = 100
	u := newProject(t, scripted.FromBrief)
	other := u.In(filepath.Join(u.Dir, "..", "other"))
	u.Run("git", "clone", "-q", ".", other.Dir)
	u.Run("dst", "config", "set", "max_workers", "2")
	u.Write("../plan.toml", strings.Repeat("[[deliverables]]\nbrief = '@sleep 1s'\n", size))
	id := u.Run("dst", "run", "--detach", "--plan", "../plan.toml")
	defer u.Run("dst", "cancel", id)
	u.Eventually("the plan is at work", func() bool { return len(u.Provider.Requests()) >= 2 })
	for _, asker := range []harness.User{other, u} {
		before := len(u.Provider.Requests())
		asker.Run("dst", "run", "Question\n@say ok")
		if passed := len(u.Provider.Requests()) - before; passed > size/2 {
			t.Fatalf("%d requests went before the question in %s", passed, asker.Dir)
		}
	}
}
