package hookjson_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/hookjson"
)

func TestToolCalls(t *testing.T) {
	const envelope = `"*** Begin Patch\n*** Add File: a.go\n+x\n*** End Patch"`
	writes, launch := agent.Call{Writes: []string{"a.go"}}, agent.Call{Prompt: "do it"}
	message := agent.Call{Prompt: "do it", Message: true}
	for _, tt := range []struct {
		tools, input string
		want         agent.Call
	}{
		{"Read", `{"file_path":"a.go","limit":5}`, agent.Call{Reads: []string{"a.go"}}},
		{"Grep", `{"pattern":"x","glob":"*.md"}`, agent.Call{Reads: []string{"./*.md"}}},
		{"Write Edit MultiEdit", `{"file_path":"a.go","content":"x"}`, writes},
		{"NotebookEdit", `{"notebook_path":"a.go"}`, writes},
		{"apply_patch functions.apply_patch functionsapply_patch", `{"command":` + envelope + `}`, writes},
		{"apply_patch", envelope, writes},
		{"Bash bash PowerShell Monitor shell_command", `{"command":"ls"}`, agent.Call{Command: "ls"}},
		{"functions.exec_command functions/exec_command functions__exec_command", `{"cmd":"ls","workdir":"it's"}`, agent.Call{Command: `'cd' 'it'\''s'` + "\nls"}},
		{"shell", `{"command":["sh","-c","ls"]}`, agent.Call{Command: "'sh' '-c' 'ls'"}},
		{"Agent Task", `{"description":"d","prompt":"do it"}`, launch},
		{"Workflow", `{"script":"do it"}`, launch},
		{"Workflow", `{"name":"saved"}`, agent.Call{Prompt: "(no prompt)"}},
		{"spawn_agent collaboration.spawn_agent collaborationspawn_agent collaboration_spawn_agent", `{"task_name":"t","message":"do it"}`, launch},
		{"SendMessage collaborationsend_message collaborationfollowup_task multi_agent_v1send_input", `{"message":"do it"}`, message},
		{"send_input", `{"items":[{"type":"text","text":"do it"},{"type":"image"}]}`, message},
		{"SendMessage", `{"to":"t","message":{"type":"shutdown_request"}}`, agent.Call{}},
		{"resume_agent send_input", `{"id":"t","interrupt":true,"message":" "}`, agent.Call{}},
		{"collaborationwait_agent multi_agent_v1close_agent send_message_to_user_async mcp__chat__send_message Glob TaskStop", `{"message":"x","path":7}`, agent.Call{}},
		{"mcp__dst__plan", `{}`, agent.Call{Ours: true}},
	} {
		for tool := range strings.FieldsSeq(tt.tools) {
			e, err := hookjson.Decode(strings.NewReader(fmt.Sprintf(
				"\uFEFF"+`{"hook_event_name":"PreToolUse","session_id":"s","transcript_path":null,"tool_name":%q,"tool_input":%s}`, tool, tt.input)))
			if diff := cmp.Diff(tt.want, e.Call); diff != "" || err != nil {
				t.Errorf("%s %s: %v\n%s", tool, tt.input, err, diff)
			}
		}
	}
}

func TestUnreadableEvents(t *testing.T) {
	for _, text := range []string{"", "[]", "{}", `{"hook_event_name":7,"session_id":"s"}`, `{"hook_event_name":"Stop"`} {
		if _, err := hookjson.Decode(strings.NewReader(text)); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
	if _, err := hookjson.Decode(strings.NewReader(`{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Write","tool_input":{"file_path":7}}`)); err == nil {
		t.Error("a number was accepted as a path")
	}
}

func TestWhatAnEventSaysOfTheSession(t *testing.T) {
	for fields, want := range map[string]agent.Event{
		`"source":"startup","permission_mode":"default","prompt":"hi","background_tasks":[{"type":"shell"}]`: {},
		`"source":"resume"`:                  {Resumed: true},
		`"source":"fork"`:                    {Resumed: true},
		`"permission_mode":"plan"`:           {Planning: true},
		`"prompt":"<task-notification>done"`: {Notification: true},
		`"background_tasks":[{"type":"shell"},{"type":"subagent"}]`: {Paused: true},
		`"stop_hook_active":true,"agent_id":"child"`:                {Continued: true, Subagent: "child"},
	} {
		want.Moment, want.Session = agent.Stop, "s"
		got, err := hookjson.Decode(strings.NewReader(`{"hook_event_name":"Stop","session_id":"s",` + fields + "}"))
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", fields, err, diff)
		}
	}
}
