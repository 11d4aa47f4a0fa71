package hookjson

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/gate/patch"
)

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

func decodeCall(tool string, arguments json.RawMessage) (agent.Call, error) {
	if strings.HasPrefix(tool, "mcp__") { // another server's send_message starts no subagent
		return agent.Call{Ours: strings.HasPrefix(tool, "mcp__"+agent.Server+"__")}, nil
	}
	decode := decoderOf(bareName(tool))
	if decode == nil {
		return agent.Call{}, nil
	}
	var in input
	target := any(&in)
	if strings.HasPrefix(string(arguments), `"`) { // a free-form tool
		target = &in.Input
	}
	if err := json.Unmarshal(arguments, target); err != nil {
		return agent.Call{}, fmt.Errorf("unreadable input of %s: %w", tool, err)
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

func decoderOf(tool string) func(input) agent.Call {
	switch tool {
	case "read":
		return func(in input) agent.Call { return agent.Call{Reads: []string{in.FilePath}} }
	case "grep":
		return func(in input) agent.Call { return agent.Call{Reads: []string{cmp.Or(in.Path, ".") + "/" + in.Glob}} }
	case "write", "edit", "multiedit", "notebookedit":
		return func(in input) agent.Call { return agent.Call{Writes: []string{cmp.Or(in.FilePath, in.NotebookPath)}} }
	case "apply_patch":
		return func(in input) agent.Call {
			return agent.Call{Writes: patch.Targets(join(in.Command, in.Input, texts{in.Patch}))}
		}
	case "bash", "powershell", "monitor", "shell", "shell_command", "exec_command":
		return input.shell
	case "agent", "task", "workflow", "spawn_agent":
		return func(in input) agent.Call { return agent.Call{Prompt: cmp.Or(in.prompt(), "(no prompt)")} }
	case "sendmessage", "send_message", "send_input", "followup_task", "assign_agent_task", "resume_agent":
		return func(in input) agent.Call { return agent.Call{Prompt: in.prompt(), Message: in.prompt() != ""} }
	}
	return nil
}

func (in input) shell() agent.Call {
	command := join(in.Command, in.Cmd)
	if len(in.Command) > 1 { // an argument vector
		command = Quote(in.Command...)
	}
	if in.Workdir != "" {
		command = Quote("cd", in.Workdir) + "\n" + command
	}
	return agent.Call{Command: command}
}

func (in input) prompt() string {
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
