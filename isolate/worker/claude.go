package worker

import (
	"cmp"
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

var claude = agent{command: claudeCommand, reader: claudeReader}

// claudeTools pairs Claude Code's tools with ours. Those not named here, such
// as subagents and the web, are never offered.
var claudeTools = [...]struct{ ours, theirs string }{
	{tool.Shell, "Bash"}, {tool.Read, "Read"}, {tool.Edit, "Edit"}, {tool.Write, "Write"}, {tool.Search, "Grep"}, {tool.Search, "Glob"},
}

func claudeCommand(job Job, tree survey) (args, env []string, err error) {
	var tools []string
	for _, t := range claudeTools {
		if slices.Contains(job.tools(), t.ours) {
			tools = append(tools, t.theirs)
		}
	}
	args = []string{
		"--print", "--output-format", "stream-json", "--verbose",
		"--safe-mode", "--setting-sources", "", "--strict-mcp-config", "--no-session-persistence",
		"--permission-mode", "bypassPermissions", "--tools", strings.Join(tools, ","),
		"--model=" + job.Model, "--append-system-prompt", job.system(tree.Instructions),
	}
	env = []string{
		"ANTHROPIC_BASE_URL=" + relay.URL + wire.Anthropic.BasePath,
		"ANTHROPIC_API_KEY=the-relay-adds-the-key",
		"API_TIMEOUT_MS=3600000", // the relay may hold a request for long
		"CLAUDE_STREAM_IDLE_TIMEOUT_MS=3600000",
		"CLAUDE_CODE_MAX_RETRIES=2",
		"ENABLE_TOOL_SEARCH=false",
		"CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS=1", // the relay drops their fields, and other providers lack them
		"CLAUDE_CODE_ATTRIBUTION_HEADER=0",         // elsewhere it is a first line of the prompt that spoils the shared cache
		"CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS=1",   // a worker does not commit
		"CLAUDE_CODE_NO_MODEL_FALLBACK=1",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1",
		fmt.Sprint("BASH_DEFAULT_TIMEOUT_MS=", tool.DefaultTimeout*1000),
		fmt.Sprint("BASH_MAX_TIMEOUT_MS=", tool.MaxTimeout*1000),
		fmt.Sprint("CLAUDE_CODE_MAX_CONTEXT_TOKENS=", job.Limits.Context),
		fmt.Sprint("CLAUDE_CODE_MAX_OUTPUT_TOKENS=", job.outputLimit(1)),
	}
	return args, env, nil
}

type claudeEvent struct {
	Type, Subtype, Result string
	IsError               bool `json:"is_error"`
	Message               struct{ Content []claudeBlock }
}

type claudeBlock struct {
	Type, Text, Name, ID string
	Input, Content       json.RawMessage
	CallID               string `json:"tool_use_id"`
	IsError              bool   `json:"is_error"`
}

func claudeReader(r *run) func([]byte) {
	open := map[string]string{} // the tool of each call that has no answer yet
	return func(line []byte) {
		var e claudeEvent
		if json.Unmarshal(line, &e) != nil {
			return // a kind of line that we have no use for
		}
		switch {
		case e.Subtype == "init":
			r.record(Event{Kind: Think})
		case e.Subtype == "api_retry":
			r.record(Event{Kind: Note, Text: "the request failed; asking again"})
		case e.Type == "result" && e.IsError:
			r.failure = errors.New("claude: " + provider.OneLine(cmp.Or(e.Result, e.Subtype), 1000))
		case e.Type == "result":
			r.finished, r.report = true, e.Result
		}
		for _, b := range e.Message.Content {
			switch {
			case b.Type == "text" && e.Type == "assistant":
				r.record(Event{Kind: Say, Text: b.Text})
			case b.Type == "tool_use" && r.spend(len(b.ID)+len(b.Name)):
				open[b.ID] = ourName(b.Name)
				r.record(Event{Kind: Call, Tool: open[b.ID], Text: subject(b.Input)})
			case b.Type == "tool_result":
				text := string(b.Content)
				_ = json.Unmarshal(b.Content, &text) // a list of parts is shown as it is
				r.record(Event{Kind: Output, Tool: open[b.CallID], Text: text, Failed: b.IsError})
				if delete(open, b.CallID); len(open) == 0 {
					r.record(Event{Kind: Think})
				}
			}
		}
	}
}

func ourName(theirs string) string {
	for _, t := range claudeTools {
		if t.theirs == theirs {
			return t.ours
		}
	}
	return theirs
}
