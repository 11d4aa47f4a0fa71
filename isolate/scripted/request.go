package scripted

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"git-dst/isolate/wire"
)

// Request is what the provider was asked.
type Request struct {
	Wire       *wire.Wire
	Model      string
	Effort     string
	Key        string
	MaxOutput  int
	Tools      []string // those on offer
	Prompt     string   // all the user's text
	Turn       int      // replies so far
	ToolOutput string   // the latest
	Body       []byte

	stream   bool
	messages []message
}

// message is a user's text, or a reply.
type message struct {
	assistant bool
	text      string
}

// body has the fields of all three wires.
type body struct {
	Model           string
	Stream          bool
	Messages, Input []item
	Tools           []struct {
		Name     string
		Function struct{ Name string }
	}
	StreamOptions       json.RawMessage         `json:"stream_options"`
	MaxTokens           int                     `json:"max_tokens"`
	MaxCompletionTokens int                     `json:"max_completion_tokens"`
	MaxOutputTokens     int                     `json:"max_output_tokens"`
	ReasoningEffort     string                  `json:"reasoning_effort"`
	Reasoning           struct{ Effort string } `json:"reasoning"`
	OutputConfig        struct{ Effort string } `json:"output_config"`
}

// item is a message, or a part of one.
type item struct {
	Role, Type, Text, Thinking string
	CallID                     string `json:"call_id"`
	Sealed                     string `json:"encrypted_content"`
	Content, Output            parts
	Reasoning                  string     `json:"reasoning_content"`
	ToolCalls                  []struct{} `json:"tool_calls"`
}

// parts is content, which may be written as plain text.
type parts []item

func (p *parts) UnmarshalJSON(raw []byte) error {
	if raw[0] != '"' {
		return json.Unmarshal(raw, (*[]item)(p))
	}
	*p = parts{{}}
	return json.Unmarshal(raw, &(*p)[0].Text)
}

func (p parts) text() string {
	var texts []string
	for _, part := range p {
		texts = append(texts, part.Text)
	}
	return strings.Join(texts, "\n")
}

func (r *Request) parse() error {
	var b body
	if err := json.Unmarshal(r.Body, &b); err != nil {
		return err
	}
	r.Model, r.stream = b.Model, b.Stream
	r.Effort = cmp.Or(b.ReasoningEffort, b.Reasoning.Effort, b.OutputConfig.Effort)
	r.MaxOutput = cmp.Or(b.MaxTokens, b.MaxCompletionTokens, b.MaxOutputTokens)
	for _, tool := range b.Tools {
		r.Tools = append(r.Tools, cmp.Or(tool.Name, tool.Function.Name))
	}
	replying := false // on the Responses wire, one reply is several items
	for _, it := range slices.Concat(b.Messages, b.Input) {
		reply := it.Role == "assistant" || it.Type == "function_call"
		if reply && !replying {
			r.Turn++
			r.messages = append(r.messages, message{assistant: true})
		}
		replying = reply && r.Wire == wire.Responses
		r.read(it)
	}
	return b.check(r)
}

// read takes the user's text and the tools' output from it.
func (r *Request) read(it item) {
	switch {
	case it.Role == "tool":
		r.ToolOutput = it.Content.text()
	case it.Type == "function_call_output":
		r.ToolOutput = it.Output.text()
		if _, output, ok := strings.Cut(r.ToolOutput, "\nOutput:\n"); ok {
			r.ToolOutput = output // less Codex's timings
		}
	case it.Role == "user":
		r.messages = append(r.messages, message{text: it.Content.text()})
		r.Prompt += it.Content.text() + "\n"
		for _, part := range it.Content {
			if part.Type == "tool_result" {
				r.ToolOutput = part.Content.text()
			}
		}
	}
}
