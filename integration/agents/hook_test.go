package agents_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	known "git-dst/flows/coordinator"
	"git-dst/flows/coordinator/agent"
	"git-dst/integration/harness"
)

// event is a hook event of the session "s", with more fields.
func event(u harness.User, name, more string) string {
	return fmt.Sprintf(`{"hook_event_name":%q,"session_id":"s","turn_id":"t","cwd":%q%s}`, name, u.Dir, more)
}

// hook returns our hook's reply to an event of Claude's.
func hook(u harness.User, event string) string {
	u.T.Helper()
	return u.Feed(event, ourHook[0], ourHook[1:]...)
}

func TestAToolCallStartsNoGit(t *testing.T) {
	t.Parallel()
	u := project(t)
	u.Run("dst", "init", "--coordinator", "claude")
	u.Run("dst", "gc")
	spy := t.TempDir()
	u.Must(os.WriteFile(filepath.Join(spy, "git"), []byte("#!/bin/sh\necho \"git $*\" >>\"$0.log\"; exit 1\n"), 0o755))
	started := func() string {
		log, _ := os.ReadFile(filepath.Join(spy, "git.log")) // there is none until it runs
		return string(log)
	}
	u = u.With("PATH=" + spy)
	for _, step := range [][2]string{{"cat main.go", "additionalContext"}, {"echo >main.go", "No plan authorizes"}, {"git dst off", "Only the user"}, {"make", ""}} {
		call := event(u, "PreToolUse", fmt.Sprintf(`,"tool_name":"Bash","tool_input":{"command":%q}`, step[0]))
		u.Contains(hook(u, call), step[1])
		if log := started(); log != "" {
			t.Fatalf("the hook for %q started\n%s", step[0], log)
		}
	}
	if hook(u, event(u, "UserPromptSubmit", `,"prompt":"hi"`)); started() == "" {
		t.Error("a prompt needs Git, so this test would not see it start")
	}
}

// TestCapturedEvents records what each real agent tells its hooks, and checks all that we make of it.
func TestCapturedEvents(t *testing.T) {
	eachAgent(t, func(t *testing.T, c *coordinator) {
		runtime, err := known.Parse(c.runtime)
		c.Must(err)
		dir := c.captureEvents()
		c.ask(false, c.tool("solo", `{"why":"a file","scope":["a.go"]}`), shell("cat main.go"), c.edit("a.go"), c.launch("Look around"))
		c.ask(true)

		files, _ := filepath.Glob(filepath.Join(dir, "*"))
		var got []agent.Event
		var session string
		for _, file := range files {
			e, err := runtime[0].DecodeEvent(strings.NewReader(c.Run("cat", file)))
			if e.Subagent != "" { // it runs beside the coordinator, so its events come in no fixed order
				continue
			}
			session = cmp.Or(session, e.Session)
			if err != nil || e.Session != session || e.Dir != c.Dir || e.Transcript == "" || (e.CallID != "") != (e.Moment == agent.ToolCall) {
				t.Errorf("%v: %+v from %s", err, e, c.Run("cat", file))
			}
			for i, path := range e.Call.Writes {
				e.Call.Writes[i] = strings.TrimPrefix(path, c.Dir+"/")
			}
			e.Session, e.Dir, e.Transcript, e.CallID = "", "", "", ""
			got = append(got, e)
		}
		want := []agent.Event{
			{Moment: agent.SessionStart},
			{Moment: agent.Prompt},
			{Moment: agent.ToolCall, Call: agent.Call{Ours: true}},
			{Moment: agent.ToolCall, Call: agent.Call{Command: "cat main.go"}},
			{Moment: agent.ToolCall, Call: agent.Call{Writes: []string{"a.go"}}},
			{Moment: agent.ToolCall, Call: agent.Call{Prompt: "Look around"}},
			{Moment: agent.Stop},
			{Moment: agent.SessionStart, Resumed: true},
			{Moment: agent.Prompt},
			{Moment: agent.Stop},
		}
		if command := c.edit("a.go").Shell; command != "" { // Codex tells of the command, and then of the patch in it
			want = slices.Insert(want, 4, agent.Event{Moment: agent.ToolCall, Call: agent.Call{Command: command}})
		}
		if diff := gocmp.Diff(want, got); diff != "" {
			t.Errorf("(-want +got)\n%s", diff)
		}
	})
}

// captureEvents adds a hook beside each of ours, which saves its event in the
// returned directory, under a name that sorts by time.
func (c *coordinator) captureEvents() (dir string) {
	hooksFile := filepath.Join(c.Home, map[string]string{"claude": ".claude/settings.json", "codex": ".codex/hooks.json"}[c.runtime])
	dir = c.T.TempDir()
	var settings struct {
		Hooks map[agent.Moment][]json.RawMessage `json:"hooks"`
	}
	c.Must(json.Unmarshal([]byte(c.Run("cat", hooksFile)), &settings))
	for moment, groups := range settings.Hooks {
		settings.Hooks[moment] = append(groups, fmt.Appendf(nil, `{"hooks":[{"type":"command","command":%q}]}`, "cat >"+dir+"/$(date +%s%N)"))
	}
	content, err := json.Marshal(settings)
	c.Must(err)
	c.Must(os.WriteFile(hooksFile, content, 0o600))
	if c.runtime == "codex" {
		c.trustHooks()
	}
	return dir
}
