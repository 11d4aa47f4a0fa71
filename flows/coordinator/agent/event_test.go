package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"git-dst/flows/coordinator/agent"
)

func TestActions(t *testing.T) {
	const envelope = `"*** Begin Patch\n*** Add File: a.go\n+x\n*** End Patch"`
	writes, work := agent.Action{Writes: []string{"a.go"}}, agent.Action{Work: "do it"}
	message := agent.Action{Work: "do it", Message: true}
	for _, tt := range []struct {
		tools, input string
		want         agent.Action
	}{
		{"Read", `{"file_path":"a.go","limit":5}`, agent.Action{Reads: []string{"a.go"}}},
		{"Grep", `{"pattern":"x","glob":"*.md"}`, agent.Action{Reads: []string{"./*.md"}}},
		{"Write Edit MultiEdit", `{"file_path":"a.go","content":"x"}`, writes},
		{"NotebookEdit", `{"notebook_path":"a.go"}`, writes},
		{"apply_patch functions.apply_patch functionsapply_patch", `{"command":` + envelope + `}`, writes},
		{"apply_patch", envelope, writes},
		{"Bash bash PowerShell Monitor shell_command", `{"command":"ls"}`, agent.Action{Command: "ls"}},
		{"functions.exec_command functions/exec_command functions__exec_command", `{"cmd":"ls","workdir":"it's"}`, agent.Action{Command: `'cd' 'it'\''s'` + "\nls"}},
		{"shell", `{"command":["sh","-c","ls"]}`, agent.Action{Command: "'sh' '-c' 'ls'"}},
		{"Agent Task", `{"description":"d","prompt":"do it"}`, work},
		{"Workflow", `{"script":"do it"}`, work},
		{"Workflow", `{"name":"saved"}`, agent.Action{Work: "(no prompt)"}},
		{"spawn_agent collaboration.spawn_agent collaborationspawn_agent collaboration_spawn_agent", `{"task_name":"t","message":"do it"}`, work},
		{"SendMessage collaborationsend_message collaborationfollowup_task multi_agent_v1send_input", `{"message":"do it"}`, message},
		{"send_input", `{"items":[{"type":"text","text":"do it"},{"type":"image"}]}`, message},
		{"SendMessage", `{"to":"t","message":{"type":"shutdown_request"}}`, agent.Action{}},
		{"resume_agent send_input", `{"id":"t","interrupt":true,"message":" "}`, agent.Action{}},
		{"collaborationwait_agent multi_agent_v1close_agent send_message_to_user_async mcp__chat__send_message Glob TaskStop", `{"message":"x","path":7}`, agent.Action{}},
		{"mcp__dst__plan", `{}`, agent.Action{Ours: true}},
	} {
		for tool := range strings.FieldsSeq(tt.tools) {
			e, err := agent.Decode(strings.NewReader(fmt.Sprintf(
				"\uFEFF"+`{"hook_event_name":"PreToolUse","session_id":"s","transcript_path":null,"tool_name":%q,"tool_input":%s}`, tool, tt.input)))
			if err != nil {
				t.Fatal(err)
			}
			got, err := e.Action()
			if diff := cmp.Diff(tt.want, got); diff != "" || err != nil {
				t.Errorf("%s %s: %v\n%s", tool, tt.input, err, diff)
			}
		}
	}
}

func TestUnreadableEvents(t *testing.T) {
	for _, text := range []string{"", "[]", "{}", `{"hook_event_name":7,"session_id":"s"}`, `{"hook_event_name":"Stop"`} {
		if _, err := agent.Decode(strings.NewReader(text)); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
	if _, err := (agent.Event{Tool: "Write", Input: []byte(`{"file_path":7}`)}).Action(); err == nil {
		t.Error("a number was accepted as a path")
	}
}
