package worker

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-dst/isolate/provider"
	"git-dst/isolate/relay"
	"git-dst/isolate/wire"
	"git-dst/isolate/worker/tool"
)

var codex = agent{command: codexCommand, reader: codexReader}

// codexSettings makes Codex a leaf whose only server is the relay. The relay
// retries refusals and may hold a request for long; Codex retries cut streams.
func codexSettings() string {
	return `model_provider="relay"
model_providers.relay={name="relay",base_url="` + relay.URL + wire.Responses.BasePath + `",request_max_retries=0,stream_max_retries=2,stream_idle_timeout_ms=3600000}
approval_policy="never"
web_search="disabled"
check_for_update_on_startup=false
allow_login_shell=false
analytics.enabled=false
agents.enabled=false
skills.include_instructions=false
skills.bundled.enabled=false
tools.experimental_request_user_input.enabled=false
features.hooks=false
features.plugins=false
features.apps=false
features.goals=false
features.view_image=false
features.shell_snapshot=false
features.unbounded_connection_retries=false`
}

func codexCommand(job Job, tree survey) (args, env []string, err error) {
	if !slices.Equal(job.tools(), tool.Names(job.ReadOnly)) {
		return nil, nil, errors.New("codex does everything through its shell, so its tools cannot be limited; use the builtin or claude runtime")
	}
	// Its own sandbox is off because it is in ours, which allows no nesting.
	args = []string{"exec", "--json", "--ephemeral", "--ignore-rules", "--skip-git-repo-check", "--sandbox", "danger-full-access"}
	for _, setting := range append(strings.Split(codexSettings(), "\n"),
		"model="+tomlString(job.Model),
		fmt.Sprint("model_context_window=", job.Limits.Context),
		"developer_instructions="+tomlString(job.system(tree.Instructions)),
		"projects={"+tomlString(tree.Dir)+`={trust_level="untrusted"}}`,
	) {
		args = append(args, "--config", setting)
	}
	return append(args, "-"), nil, nil
}

// tomlString quotes s. A JSON string is a TOML string, but for DEL.
func tomlString(s string) string {
	quoted, _ := json.Marshal(s) // a string always encodes
	return strings.ReplaceAll(string(quoted), "\x7f", `\u007f`)
}

type codexEvent struct {
	Type, Message string
	Error         struct{ Message string }
	Item          struct {
		Type, Text, Command, Status string
		Output                      string `json:"aggregated_output"`
		Changes                     []struct{ Path string }
	}
}

func codexReader(r *run) func([]byte) {
	return func(line []byte) {
		var e codexEvent
		if json.Unmarshal(line, &e) != nil {
			return // a kind of line that we have no use for
		}
		switch item := e.Item; strings.TrimSpace(e.Type + " " + item.Type) {
		case "turn.started":
			r.record(Event{Kind: Think})
		case "item.started command_execution":
			r.record(Event{Kind: Call, Tool: tool.Shell, Text: item.Command})
		case "item.completed command_execution":
			r.record(Event{Kind: Output, Tool: tool.Shell, Text: item.Output, Failed: item.Status != "completed"})
			r.record(Event{Kind: Think})
		case "item.completed file_change":
			for _, change := range item.Changes {
				r.record(Event{Kind: Call, Tool: tool.Edit, Text: change.Path})
			}
			r.record(Event{Kind: Think})
		case "item.completed agent_message":
			r.report = item.Text
			r.record(Event{Kind: Say, Text: item.Text})
		case "error":
			r.record(Event{Kind: Note, Text: e.Message})
		case "turn.failed":
			r.failure = errors.New("codex: " + provider.OneLine(e.Error.Message, 1000))
		case "turn.completed":
			r.finished = true
		}
	}
}
