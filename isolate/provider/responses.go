package provider

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// item is an entry of a Responses conversation. Ours have no IDs, which would name stored items.
type item struct {
	Type      string          `json:"type,omitempty"`
	Role      Role            `json:"role,omitempty"`
	Content   json.RawMessage `json:"content,omitempty"`
	CallID    string          `json:"call_id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Arguments string          `json:"arguments,omitempty"`
	Output    *string         `json:"output,omitempty"`
	Sealed    string          `json:"encrypted_content,omitempty"`
	Summary   json.RawMessage `json:"summary,omitempty"`
}

func encodeResponses(r Request) ([]byte, error) {
	type tool struct {
		Type string `json:"type"`
		Function
		Strict bool `json:"strict"` // on by default here, which forbids optional arguments
	}
	body := struct {
		Input      []item   `json:"input"`
		Tools      []tool   `json:"tools,omitempty"`
		ToolChoice string   `json:"tool_choice,omitempty"`
		MaxOutput  int      `json:"max_output_tokens,omitempty"`
		Include    []string `json:"include,omitempty"`
		Stream     bool     `json:"stream"`
	}{ToolChoice: r.ToolChoice, MaxOutput: r.MaxTokens, Stream: true}
	if r.Reasons {
		body.Include = []string{"reasoning.encrypted_content"}
	}
	for _, t := range r.Tools {
		body.Tools = append(body.Tools, tool{Type: t.Type, Function: t.Function})
	}
	for _, m := range r.Messages {
		body.Input = append(body.Input, m.items()...)
	}
	return json.Marshal(body)
}

func (m Message) items() (items []item) {
	if m.Role == ToolResult {
		return []item{{Type: "function_call_output", CallID: m.ToolCallID, Output: &m.Content}}
	}
	for _, sealed := range m.Sealed {
		items = append(items, item{Type: "reasoning", Sealed: sealed, Summary: json.RawMessage("[]")})
	}
	if m.Content != "" {
		text, _ := json.Marshal(m.Content) // a string always encodes
		items = append(items, item{Role: m.Role, Content: text})
	}
	for _, call := range m.ToolCalls {
		items = append(items, item{Type: "function_call", CallID: call.ID, Name: call.Function.Name, Arguments: cmp.Or(call.Function.Arguments, "{}")})
	}
	return items
}

// ResponsesUsage is the usage object of the Responses wire.
type ResponsesUsage struct {
	Input   int64 `json:"input_tokens"`
	Output  int64 `json:"output_tokens"`
	Details struct {
		Cached int64 `json:"cached_tokens"`
	} `json:"input_tokens_details"`
}

// Usage converts u.
func (u ResponsesUsage) Usage() Usage {
	return Usage{Cached: u.Details.Cached, Input: u.Input - u.Details.Cached, Output: u.Output}
}

type response struct {
	Output     []item
	Usage      ResponsesUsage
	Error      json.RawMessage
	Incomplete struct{ Reason string } `json:"incomplete_details"`
}

// readResponse needs only the last event, which repeats the whole reply.
func readResponse(body io.Reader) (Reply, error) {
	for lines := Lines(body); lines.Scan(); {
		data := EventData(lines.Bytes())
		var event struct {
			Type     string
			Response response
		}
		if len(data) == 0 || string(data) == EndOfStream {
			continue
		} else if err := json.Unmarshal(data, &event); err != nil {
			return Reply{}, fmt.Errorf("%w: %w", ErrIncomplete, err)
		}
		switch r := event.Response; {
		case event.Type == "error":
			return Reply{}, fmt.Errorf("%w: %s", ErrIncomplete, oneLine(reasonIn(data)))
		case event.Type == "response.failed":
			return Reply{}, fmt.Errorf("%w: %s", ErrIncomplete, oneLine(reasonIn(r.Error)))
		case r.Incomplete.Reason == "content_filter":
			return Reply{}, errFiltered
		case event.Type == "response.completed", event.Type == "response.incomplete":
			return Reply{Message: r.message(), Truncated: event.Type == "response.incomplete", Usage: r.Usage.Usage()}, nil
		}
	}
	return Reply{}, fmt.Errorf("%w: the stream ended early", ErrIncomplete)
}

var errFiltered = errors.New("the provider's content filter withheld the reply")

func (r response) message() Message {
	m := Message{Role: Assistant}
	for _, it := range r.Output {
		switch {
		case it.Type == "reasoning" && it.Sealed != "":
			m.Sealed = append(m.Sealed, it.Sealed)
		case it.Type == "function_call":
			call := ToolCall{ID: it.CallID, Type: "function"}
			call.Function.Name, call.Function.Arguments = it.Name, it.Arguments
			m.ToolCalls = append(m.ToolCalls, call)
		case it.Type == "message":
			var parts []struct{ Text, Refusal string }
			_ = json.Unmarshal(it.Content, &parts) // anything else makes an empty reply
			for _, part := range parts {
				m.Content += part.Text + part.Refusal
			}
		}
	}
	return m
}
