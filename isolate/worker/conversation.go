package worker

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"git-dst/isolate/provider"
	"git-dst/isolate/wire"
	"git-dst/isolate/worker/tool"
)

// maxRecap is the size of a recap in bytes; its oldest entries go first.
const maxRecap = 16 << 10

// conversation is what one attempt hands to the next.
type conversation struct {
	// Messages is the built-in worker's own conversation with Model. Another
	// model's provider may refuse it, for the reasoning that it has or lacks.
	Model    string            `json:"model"`
	Wire     provider.WireName `json:"wire,omitempty"`
	Messages []wire.Message    `json:"messages,omitempty"`
	// Recap tells any runtime what was done. Codex and Claude Code keep their
	// sessions in private formats, inside a box that is gone after a cancel.
	Recap []string `json:"recap,omitempty"`
}

func decodeConversation(data []byte) (c conversation, err error) {
	if len(data) > 0 {
		if err := json.Unmarshal(data, &c); err != nil {
			return c, fmt.Errorf("read the previous attempt's conversation: %w", err)
		}
	}
	return c, nil
}

func (c conversation) encode() []byte {
	c.Messages = answered(c.Messages)
	data, _ := json.Marshal(c) // it holds only strings
	return data
}

// unanswered returns the calls of the last reply that have no answer yet.
func unanswered(messages []wire.Message) []wire.ToolCall {
	end := len(messages)
	for end > 0 && messages[end-1].Role == wire.ToolResult {
		end--
	}
	if end == 0 {
		return nil
	}
	calls := messages[end-1].ToolCalls
	return calls[min(len(messages)-end, len(calls)):]
}

// answered closes the tool calls that an interruption left open, since no
// provider continues a conversation that has one.
func answered(messages []wire.Message) []wire.Message {
	for _, call := range unanswered(messages) {
		messages = append(slices.Clip(messages), wire.Message{
			Role: wire.ToolResult, ToolCallID: call.ID,
			Content: "Error: interrupted. This may have run in part or not at all.",
		})
	}
	return messages
}

// note adds e to the recap, if a later attempt would want to know.
func (c *conversation) note(e Event) {
	var entry string
	switch {
	case e.Kind == Say:
		entry = "You said: " + tool.Clip(e.Text, 4000)
	case e.Kind == Message:
		entry = "You were told: " + e.Text
	case e.Kind == Call:
		entry = "You called " + e.Tool + ": " + tool.Clip(e.Text, 300)
	case e.Kind == Output && e.Failed:
		entry = "It failed: " + tool.Clip(e.Text, 500)
	default:
		return
	}
	c.Recap = append(slices.Clip(c.Recap), "- "+strings.ReplaceAll(strings.TrimSpace(entry), "\n", "\n  "))
	size := 0
	for i, entry := range slices.Backward(c.Recap) {
		if size += len(entry); size > maxRecap {
			c.Recap = c.Recap[i+1:]
			return
		}
	}
}
