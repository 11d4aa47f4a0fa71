package gate_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/claude"
	"git-dst/flows/coordinator/gate"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
	"git-dst/isolate/sandbox"
	"git-dst/isolate/worker"
	"git-dst/routing"
)

func TestMain(m *testing.M) {
	sandbox.Main(worker.Serve)
	os.Exit(m.Run())
}

// fixture is an attached project in which the user has just made a request.
type fixture struct {
	*testing.T
	repo  *repo.Repo
	event agent.Event // what all events share
	calls int
}

func setUp(t *testing.T) *fixture {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("DEEPSEEK_API_KEY", "dummy")
	for _, name := range []string{"XDG_STATE_HOME", "XDG_CONFIG_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR", "GIT_DST_DISABLED", "DEEPSEEK_TEAM_DISABLED"} {
		t.Setenv(name, "")
	}
	f := &fixture{T: t, event: agent.Event{Session: "one", Dir: t.TempDir(), Transcript: home + "/transcript"}}
	f.sh(`git init -q; mkdir src docs; touch src/a.go src/b.go main.go README.md docs/design.md; echo build/ >.gitignore
		git config user.name A; git config user.email a@example.com; git add .; git commit -qm one`)
	r, err := repo.Open(t.Context(), f.event.Dir)
	f.must(err)
	t.Cleanup(r.Close)
	f.repo = r
	f.must(r.Create(t.Context()))
	f.must(os.WriteFile(f.event.Dir+"/CLAUDE.md", []byte(agent.Guidance), 0o600))
	f.must(os.WriteFile(r.CoordinatorsFile(), []byte("claude\n"), 0o600))
	f.prompt("do it")
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// sh does what no hook sees.
func (f *fixture) sh(script string) {
	f.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = f.event.Dir
	if out, err := cmd.CombinedOutput(); err != nil {
		f.Fatalf("%v: %s", err, out)
	}
}

func (f *fixture) set(key, value string) {
	f.must(settings.Save(f.repo.SettingsFile(), settings.Assignment{Key: key, Words: []string{value}}))
}

// claudesGate takes every command of ours for harmless. Which are not is the command line's to say, and is tested with it.
func claudesGate() gate.Gate {
	return gate.Gate{Agent: claude.Agent{}, ReadCommand: func([]string) gate.Invocation { return gate.Invocation{} }}
}

func (f *fixture) send(moment agent.Moment, e agent.Event) agent.Reply {
	e.Moment = moment
	return claudesGate().Answer(f.Context(), e, nil)
}

func (f *fixture) prompt(text string) {
	f.Helper()
	e := f.event
	e.Notification = strings.HasPrefix(text, "<task-notification>")
	f.passes(f.send(agent.Prompt, e))
}

func (f *fixture) stop() agent.Reply { return f.send(agent.Stop, f.event) }

func (f *fixture) callEvent(tool, key, value string) agent.Event {
	f.calls++
	decoded, err := claude.Agent{}.DecodeEvent(strings.NewReader(
		fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":"s","tool_name":%q,"tool_input":{%q:%q}}`, tool, key, value)))
	f.must(err)
	e := f.event
	e.CallID, e.Call = fmt.Sprint("call", f.calls), decoded.Call
	return e
}

func (f *fixture) call(tool, key, value string) agent.Reply {
	return f.send(agent.ToolCall, f.callEvent(tool, key, value))
}

func (f *fixture) read(file string) agent.Reply    { return f.call("Read", "file_path", file) }
func (f *fixture) write(file string) agent.Reply   { return f.call("Write", "file_path", file) }
func (f *fixture) bash(command string) agent.Reply { return f.call("Bash", "command", command) }
func (f *fixture) launch(text string) agent.Reply  { return f.call("Agent", "prompt", text) }

func (f *fixture) solo(scope ...string) {
	f.Helper()
	_, err := gate.Solo(f.Context(), f.repo, f.event.Session, gate.Claim{Why: "small", Scope: scope})
	f.must(err)
}

func (f *fixture) passes(replies ...agent.Reply) {
	f.Helper()
	for i, reply := range replies {
		if reply != (agent.Reply{}) {
			f.Errorf("reply %d is %+v, want silence", i, reply)
		}
	}
}

func (f *fixture) denies(reply agent.Reply, wants ...string) {
	f.Helper()
	f.says(reply.Denial, wants...)
}

func (f *fixture) says(text string, wants ...string) {
	f.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			f.Errorf("%q is not in %q", want, text)
		}
	}
}

// plan registers a task with the executors that its deliverables name.
func (f *fixture) plan(deliverables ...string) task.ID {
	f.Helper()
	p, err := plan.Read(strings.NewReader(`{"deliverables":[`+strings.Join(deliverables, ",")+`]}`), routing.Worker)
	f.must(err)
	t := &task.Task{Title: p.Title, Session: f.event.Session}
	for _, d := range p.Deliverables {
		t.Deliverables = append(t.Deliverables, &task.Deliverable{Plan: d, Name: d.ID, Executor: d.Executor, State: task.Planned})
	}
	f.must(f.repo.Ledger.Update(func(tx *ledger.Tx) error { return store.Create(tx, t) }))
	return t.ID
}

func (f *fixture) change(id task.ID, name string, change func(*task.Task, *task.Deliverable) error) {
	f.Helper()
	_, err := store.Update(f.repo.Ledger, id, func(_ *ledger.Tx, t *task.Task) error { return change(t, t.Get(name)) })
	f.must(err)
}

func (f *fixture) judge(id task.ID, name string, verdict task.Event) {
	f.Helper()
	f.change(id, name, func(t *task.Task, d *task.Deliverable) error { return t.Judge(d, task.Verdict{Event: verdict}) })
}

// finish gives the deliverable w a result that adds one file.
func (f *fixture) finish(id task.ID, file string) {
	f.Helper()
	blob, err := f.repo.Clone.Objects.Write(object.BlobKind, []byte("new"))
	f.must(err)
	tree, err := object.Edit(f.repo.Clone.Objects, "", object.Edits{file: {Mode: object.Regular, ID: blob}})
	f.must(err)
	f.change(id, "w", func(_ *task.Task, d *task.Deliverable) error {
		d.State, d.Attempts = task.Ready, []*task.Attempt{{N: 1, Result: tree, Tree: tree, Ended: time.Now()}}
		return nil
	})
}

func markerOf(id task.ID, name string) string { return fmt.Sprintf("[dst:%s:%s]", id, name) }

const (
	workerInSrc = `{"id":"w","brief":"b","scope":"src","effort":"max"}`
	ownMain     = `{"id":"own","executor":"coordinator","scope":"main.go"}`
	nativeDocs  = `{"id":"n","executor":"native-agent","scope":"docs","delegation_reason":"it must open a browser",
		"native_exception":{"code":"native_capability","capability":"browser","evidence":"the page needs a login"}}`
)
