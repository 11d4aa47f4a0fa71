package wire

import (
	"encoding/json"

	"git-dst/isolate/provider"
)

// Role says who wrote a message.
type Role string

// The roles in a conversation.
const (
	System     Role = "system"
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolResult Role = "tool"
)

// Message is one entry of a conversation.
type Message struct {
	Role    Role   `json:"role"`
	Content string `json:"content"`
	Thinking
	ToolCalls  []ToolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
	Phase      string     `json:"phase,omitempty"` // Responses: commentary, or the final answer
}

// Thinking is the reasoning behind a reply. It goes back in the form in which
// it came: some servers insist on their own form, and some refuse the others.
type Thinking struct {
	ReasoningContent *string  `json:"reasoning_content,omitempty"` // DeepSeek and llama.cpp; even when empty
	Reasoning        string   `json:"reasoning,omitempty"`         // Ollama and vLLM
	Details          []detail `json:"reasoning_details,omitempty"` // OpenRouter
	Items            []item   `json:"reasoning_items,omitempty"`   // the Responses wire
}

// ToolCall is a model's request to run a tool.
type ToolCall struct {
	ID       string       `json:"id"`
	Type     string       `json:"type"`
	Function FunctionCall `json:"function"`
}

// FunctionCall names a tool. Its arguments may be anything.
type FunctionCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Function is a tool on offer, with its parameters as a JSON schema.
type Function struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// Request asks for a model's next message. The relay adds the model and effort.
//
// It has no tool_choice. Ollama ignores that, and for "none" DeepSeek takes the
// tools out of the prompt, so that the whole conversation misses its cache.
type Request struct {
	Messages  []Message
	Tools     []Function
	MaxOutput int // 0: the relay's default
}

// Reply is a model's answer.
type Reply struct {
	Message   Message
	Truncated bool           // it ran into the output limit
	Usage     provider.Usage // zero if the server reported none
}
