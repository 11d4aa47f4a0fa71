package hook_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"unicode/utf8"

	"git-dst/cmd/hook"
	"git-dst/flows/coordinator"
	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/claude"
	"git-dst/flows/coordinator/codex"
	"git-dst/flows/coordinator/gate"
	"git-dst/flows/coordinator/install"
	"git-dst/flows/delegate/supervisor"
	"git-dst/flows/repo"
)

func TestMain(m *testing.M) {
	supervisor.SandboxMain()
	os.Exit(m.Run())
}

// attached moves to a project that both agents coordinate.
func attached(t testing.TB) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("DEEPSEEK_API_KEY", "dummy")
	for _, name := range []string{"XDG_STATE_HOME", "XDG_CONFIG_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR", "GIT_DST_DISABLED", "DEEPSEEK_TEAM_DISABLED"} {
		t.Setenv(name, "")
	}
	t.Chdir(t.TempDir())
	if out, err := exec.Command("sh", "-ec", "git init -q; touch a.go; git add .; git -c user.name=A -c user.email=a@example.com commit -qm one").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	r, err := repo.Open(t.Context(), ".")
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	if _, err := install.Attach(t.Context(), r, coordinator.All(), nil); err != nil {
		t.Fatal(err)
	}
}

func serve(t *testing.T, r agent.Coordinator, event string) string {
	var out bytes.Buffer
	if err := hook.Serve(t.Context(), gate.Gate{Agent: r, ReadCommand: func([]string) gate.Invocation { return gate.Invocation{UserOnly: true} }}, strings.NewReader(event), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func event(moment agent.Moment, more string) string {
	return fmt.Sprintf(`{"hook_event_name":%q,"session_id":"s","cwd":"."%s}`, moment, more)
}

func TestStopSendsEachAgentBackInItsOwnWay(t *testing.T) {
	for r, want := range map[agent.Coordinator]string{
		claude.Agent{}: `{"hookSpecificOutput":{"hookEventName":"Stop","additionalContext":"git dst: Before you finish`,
		codex.Agent{}:  `{"decision":"block","reason":"git dst: Before you finish`,
	} {
		attached(t)
		serve(t, r, event(agent.Prompt, ""))
		if err := os.Remove("a.go"); err != nil {
			t.Fatal(err)
		}
		if got := serve(t, r, event(agent.Stop, "")); !strings.HasPrefix(got, want) {
			t.Errorf("%s: %s", r.Name(), got)
		}
	}
}

// FuzzServe checks that whatever comes in, the answer is one that both agents understand as it is meant.
func FuzzServe(f *testing.F) {
	attached(f)
	for _, call := range [][2]string{
		{"Read", `{"file_path":"a.go"}`},
		{"Grep", `{"path":".","glob":"*.go"}`},
		{"Write", `{"file_path":"../a\u001b.go"}`},
		{"Bash", `{"command":"cd x; sed -i s/a/b/ *.go >b; git dst off"}`},
		{"functions.shell", `{"command":["sh","-c","rm a.go"],"workdir":"."}`},
		{"apply_patch", `"*** Add File: b.go\n+x"`},
		{"collaborationspawn_agent", `{"items":[{"text":"[deepseek-team:0123abcd:n]"}]}`},
		{"mcp__dst__plan", `{},"agent_id":"child"`},
	} {
		f.Add(event(agent.ToolCall, fmt.Sprintf(`,"tool_use_id":"1","tool_name":%q,"tool_input":%s`, call[0], call[1])), false)
	}
	f.Add(event(agent.SessionStart, `,"source":"resume"`), false)
	f.Add(event(agent.Prompt, `,"prompt":"<task-notification>"`), true)
	f.Add(event(agent.Stop, `,"stop_hook_active":false,"permission_mode":"plan","background_tasks":[{"type":"shell"}]`), true)
	f.Fuzz(func(t *testing.T, text string, isCodex bool) {
		var r agent.Coordinator = claude.Agent{}
		if isCodex {
			r = codex.Agent{}
		}
		out := serve(t, r, text)
		if out == "" {
			return
		}
		var reply struct {
			Decision, Reason, SystemMessage string
			HookSpecificOutput              struct {
				HookEventName                                                   agent.Moment
				PermissionDecision, PermissionDecisionReason, AdditionalContext string
			}
		}
		decoder := json.NewDecoder(strings.NewReader(out))
		decoder.DisallowUnknownFields()
		err := decoder.Decode(&reply)
		e, _ := r.DecodeEvent(strings.NewReader(text))
		specific := reply.HookSpecificOutput
		said := reply.Reason + reply.SystemMessage + specific.PermissionDecisionReason + specific.AdditionalContext
		for rule, holds := range map[string]bool{
			"is one line of JSON":       err == nil && strings.Count(out, "\n") == 1,
			"is signed, and fits":       strings.HasPrefix(said, "git dst: ") && utf8.RuneCountInString(said) <= 10_000,
			"comes from no panic":       !strings.Contains(said, "internal error: "),
			"shows the user no escapes": !strings.Contains(reply.SystemMessage, "\x1b"),
			"blocks only a first Stop":  reply.Decision == "" || reply.Decision == "block" && reply.Reason != "" && e.Moment == agent.Stop && !e.Continued,
			"names its event":           specific.HookEventName == e.Moment || specific.PermissionDecision+specific.AdditionalContext == "",
			"never allows": specific.PermissionDecision == "" ||
				specific.PermissionDecision == "deny" && specific.PermissionDecisionReason != "" && e.Moment == agent.ToolCall,
		} {
			if !holds {
				t.Errorf("want an answer that %s, got %s", rule, out)
			}
		}
	})
}
