package wire

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"git-dst/isolate/provider"
)

// Responses is OpenAI's newer wire, which Codex speaks.
var Responses = &Wire{
	Name:      "responses",
	Path:      "/responses",
	BasePath:  "/v1",
	baseURL:   mainURL,
	authorize: bearer,
	allowed: rules{
		conversation: "input",
		system:       "instructions",
		passed:       "tools tool_choice parallel_tool_calls stream temperature top_p text include prompt_cache_key",
		limits:       "max_output_tokens",
		items: "- message input_text output_text refusal reasoning reasoning_text text " +
			"additional_tools function_call function_call_output custom_tool_call custom_tool_call_output",
		modelItems: "reasoning function_call custom_tool_call",
		tools:      "function custom namespace",
	},
	pin:    pinResponses,
	meter:  meterResponses,
	encode: encodeResponses,
	decode: decodeResponses,
}

func pinResponses(fields object, p Pins) {
	fields["max_output_tokens"] = fmt.Append(nil, p.MaxOutput)
	fields["store"] = json.RawMessage("false")
	if p.Effort != "" {
		fields["reasoning"] = fmt.Appendf(nil, `{"effort":%s}`, quote(string(p.Effort)))
	}
}

func meterResponses(m *Meter, data []byte) {
	type response struct {
		Model string
		Usage json.RawMessage
	}
	var event struct {
		Type     string
		Response *response
		response // a reply that is not streamed
	}
	if json.Unmarshal(data, &event) != nil {
		return
	}
	r := cmp.Or(event.Response, &event.response)
	m.model = cmp.Or(r.Model, m.model)
	m.ended = listed("response.completed response.incomplete response.failed", event.Type)
	if m.tally.add(r.Usage) {
		m.final = m.ended || event.Type == ""
	}
}

// item is an entry of a Responses conversation. Ours have no IDs, which would name stored items.
type item struct {
	Type      string           `json:"type,omitempty"`
	Role      Role             `json:"role,omitempty"`
	Phase     string           `json:"phase,omitempty"`
	Content   *json.RawMessage `json:"content,omitempty"`
	CallID    string           `json:"call_id,omitempty"`
	Name      string           `json:"name,omitempty"`
	Arguments string           `json:"arguments,omitempty"`
	Output    *string          `json:"output,omitempty"`
	Sealed    string           `json:"encrypted_content,omitempty"`
	Summary   json.RawMessage  `json:"summary,omitempty"`
}

func encodeResponses(r Request, model provider.Model) ([]byte, error) {
	type tool struct {
		Type string `json:"type"`
		Function
		Strict bool `json:"strict"` // on by default here, which forbids optional arguments
	}
	body := struct {
		Input     []item   `json:"input"`
		Tools     []tool   `json:"tools,omitempty"`
		MaxOutput int      `json:"max_output_tokens,omitempty"`
		Include   []string `json:"include,omitempty"`
		Stream    bool     `json:"stream"`
	}{MaxOutput: r.MaxOutput, Stream: true}
	if len(model.Efforts) > 0 { // a model that does not reason refuses this
		body.Include = []string{"reasoning.encrypted_content"}
	}
	for _, f := range r.Tools {
		body.Tools = append(body.Tools, tool{Type: "function", Function: f})
	}
	for _, m := range r.Messages {
		body.Input = append(body.Input, m.items()...)
	}
	return json.Marshal(body)
}

func (m Message) items() []item {
	if m.Role == ToolResult {
		return []item{{Type: "function_call_output", CallID: m.ToolCallID, Output: &m.Content}}
	}
	items := slices.Clone(m.Items)
	if m.Content != "" {
		text, _ := json.Marshal(m.Content) // a string always encodes
		items = append(items, item{Role: m.Role, Phase: m.Phase, Content: new(json.RawMessage(text))})
	}
	for _, call := range m.ToolCalls {
		items = append(items, item{Type: "function_call", CallID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
	}
	return items
}

type response struct {
	Output     []item
	Usage      json.RawMessage
	Error      json.RawMessage
	Incomplete struct{ Reason string } `json:"incomplete_details"`
}

// decodeResponses needs only the last event, which repeats the whole reply.
func decodeResponses(body io.Reader) (Reply, error) {
	for data := range events(body) {
		var event struct {
			Type     string
			Response response
		}
		if err := json.Unmarshal(data, &event); err != nil {
			return Reply{}, fmt.Errorf("%w: %w", errIncomplete, err)
		}
		switch r := event.Response; {
		case event.Type == "error":
			return Reply{}, lateError(data)
		case event.Type == "response.failed":
			return Reply{}, lateError(r.Error)
		case r.Incomplete.Reason == "content_filter":
			return Reply{}, errFiltered
		case event.Type == "response.completed", event.Type == "response.incomplete":
			var counts tally
			counts.add(r.Usage)
			usage, _ := counts.usage() // the relay judges it
			return Reply{Message: r.message(), Truncated: event.Type == "response.incomplete", Usage: usage}, nil
		}
	}
	return Reply{}, errEndedEarly
}

func (r response) message() Message {
	m := Message{Role: Assistant}
	for _, it := range r.Output {
		switch {
		case it.Type == "reasoning" && (it.Sealed != "" || it.Content != nil && string(*it.Content) != "[]"):
			// OpenAI's is encrypted, and DeepSeek's is text. With neither there is nothing to send back.
			m.Items = append(m.Items, item{Type: it.Type, Content: it.Content, Sealed: it.Sealed, Summary: json.RawMessage("[]")})
		case it.Type == "function_call":
			m.addCall(it.CallID, FunctionCall{it.Name, it.Arguments})
		case it.Type == "message" && it.Content != nil:
			m.Phase = it.Phase
			var parts []struct{ Text, Refusal string }
			_ = json.Unmarshal(*it.Content, &parts) // anything else makes an empty reply
			for _, part := range parts {
				m.Content += part.Text + part.Refusal
			}
		}
	}
	return m
}
