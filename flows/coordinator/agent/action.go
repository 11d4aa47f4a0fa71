package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"git-dst/flows/coordinator/gate/patch"
)

// Action is what a tool call asks for. Paths are as the agent gave them. A call
// that only waits, lists or controls asks for nothing.
type Action struct {
	Reads   []string
	Writes  []string
	Command string // a shell command line
	Work    string // what a native subagent is told to do
	Message bool   // Work is for an agent that is already running
	Ours    bool   // it calls our MCP server
}

// input has the arguments of every tool that we know.
type input struct {
	FilePath     string `json:"file_path"`
	NotebookPath string `json:"notebook_path"`
	Path, Glob   string
	Workdir      string
	Patch        string

	Command, Cmd, Input                     texts
	Prompt, Message, Content, Items, Script texts
}

// Action decodes the tool call of a [ToolCall] event.
func (e Event) Action() (Action, error) {
	if strings.HasPrefix(e.Tool, "mcp__") { // another server's send_message starts no subagent
		return Action{Ours: strings.HasPrefix(e.Tool, "mcp__"+Server+"__")}, nil
	}
	decode := decoderOf(bareName(e.Tool))
	if decode == nil {
		return Action{}, nil
	}
	var in input
	target := any(&in)
	if strings.HasPrefix(string(e.Input), `"`) { // a free-form tool
		target = &in.Input
	}
	if err := json.Unmarshal(e.Input, target); err != nil {
		return Action{}, fmt.Errorf("unreadable input of %s: %w", e.Tool, err)
	}
	return decode(in), nil
}

// bareName strips a tool's namespace, which Codex joins with a dot or with nothing.
func bareName(tool string) string {
	name := strings.ToLower(tool[strings.LastIndexAny(tool, "./:")+1:])
	for _, namespace := range []string{"functions", "collaboration", "multi_agent_v1", "multi_agent_v2"} {
		name = strings.TrimPrefix(name, namespace)
	}
	if i := strings.LastIndex(name, "__"); i >= 0 {
		name = name[i+2:]
	}
	return strings.TrimPrefix(name, "_")
}

func decoderOf(tool string) func(input) Action {
	switch tool {
	case "read":
		return func(in input) Action { return Action{Reads: []string{in.FilePath}} }
	case "grep":
		return func(in input) Action { return Action{Reads: []string{cmp.Or(in.Path, ".") + "/" + in.Glob}} }
	case "write", "edit", "multiedit", "notebookedit":
		return func(in input) Action { return Action{Writes: []string{cmp.Or(in.FilePath, in.NotebookPath)}} }
	case "apply_patch":
		return func(in input) Action {
			return Action{Writes: patch.Targets(join(in.Command, in.Input, texts{in.Patch}))}
		}
	case "bash", "powershell", "monitor", "shell", "shell_command", "exec_command":
		return input.shell
	case "agent", "task", "workflow", "spawn_agent":
		return func(in input) Action { return Action{Work: cmp.Or(in.work(), "(no prompt)")} }
	case "sendmessage", "send_message", "send_input", "followup_task", "assign_agent_task", "resume_agent":
		return func(in input) Action { return Action{Work: in.work(), Message: in.work() != ""} }
	}
	return nil
}

func (in input) shell() Action {
	command := join(in.Command, in.Cmd)
	if len(in.Command) > 1 { // an argument vector
		command = Quote(in.Command...)
	}
	if in.Workdir != "" {
		command = Quote("cd", in.Workdir) + "\n" + command
	}
	return Action{Command: command}
}

func (in input) work() string {
	return join(in.Prompt, in.Message, in.Content, in.Items, in.Input, in.Script)
}

// Quote returns words as a shell command line.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}
