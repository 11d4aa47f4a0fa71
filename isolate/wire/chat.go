package wire

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"git-dst/isolate/provider"
)

// Chat is the Chat Completions wire, which nearly every server speaks.
var Chat = &Wire{
	Name:      "chat",
	Path:      "/chat/completions",
	BasePath:  "/v1",
	baseURL:   mainURL,
	authorize: bearer,
	allowed: rules{
		conversation: "messages",
		passed:       "tools tool_choice parallel_tool_calls stream stop temperature top_p seed response_format",
		limits:       provider.MaxTokens + " " + provider.MaxCompletionTokens,
		items:        "- text",
		tools:        "function",
	},
	pin:    pinChat,
	meter:  meterChat,
	encode: encodeChat,
	decode: decodeChat,
}

func pinChat(fields object, p Pins) {
	fields[cmp.Or(p.MaxTokensField, provider.MaxTokens)] = fmt.Append(nil, p.MaxOutput)
	if p.Effort != "" {
		fields["reasoning_effort"] = quote(string(p.Effort))
	}
	if fields.streams() {
		fields["stream_options"] = json.RawMessage(`{"include_usage":true}`)
	}
}

func meterChat(m *Meter, data []byte) {
	if string(data) == EndOfStream {
		m.ended = true
		return
	}
	var event struct {
		Model   string
		Usage   json.RawMessage
		Choices []struct {
			FinishReason string `json:"finish_reason"`
		}
	}
	if json.Unmarshal(data, &event) != nil {
		return
	}
	m.model = cmp.Or(event.Model, m.model)
	for _, choice := range event.Choices {
		m.stopped = m.stopped || choice.FinishReason != ""
	}
	if m.tally.add(event.Usage) {
		// Some servers send running totals, which are no use if the stream is cut.
		m.final = m.stopped
	}
}

func encodeChat(r Request, model provider.Model) ([]byte, error) {
	type tool struct {
		Type     string   `json:"type"`
		Function Function `json:"function"`
	}
	body := struct {
		Messages  []Message `json:"messages"`
		Tools     []tool    `json:"tools,omitempty"`
		MaxTokens int       `json:"max_tokens,omitempty"`
		Stream    bool      `json:"stream"`
	}{Messages: slices.Clone(r.Messages), MaxTokens: r.MaxOutput, Stream: true}
	for _, f := range r.Tools {
		body.Tools = append(body.Tools, tool{"function", f})
	}
	// A server that wants reasoning_content wants it on every reply, even one that came without.
	wanted := model.WantsReasoning
	for i, m := range body.Messages {
		if wanted = wanted || m.ReasoningContent != nil; wanted && m.Role == Assistant {
			body.Messages[i].ReasoningContent = cmp.Or(m.ReasoningContent, new(""))
		}
	}
	return json.Marshal(body)
}

type chunk struct {
	Choices []struct {
		Delta        delta
		FinishReason string `json:"finish_reason"`
	}
	Usage json.RawMessage
	Error *json.RawMessage
}

func decodeChat(body io.Reader) (Reply, error) {
	var (
		message draft
		finish  string
		counts  tally
	)
	for data := range events(body) {
		var c chunk
		if err := json.Unmarshal(data, &c); err != nil {
			return Reply{}, fmt.Errorf("%w: %w", errIncomplete, err)
		}
		if c.Error != nil {
			return Reply{}, lateError(*c.Error)
		}
		counts.add(c.Usage)
		for _, choice := range c.Choices {
			message.add(choice.Delta)
			finish = cmp.Or(choice.FinishReason, finish)
		}
	}
	switch finish {
	case "":
		return Reply{}, errEndedEarly
	case "insufficient_system_resource", "aborted", "abort", "error":
		return Reply{}, fmt.Errorf("%w: generation was interrupted (%s)", errIncomplete, finish)
	case "content_filter":
		return Reply{}, errFiltered
	}
	usage, _ := counts.usage() // the relay judges it
	return Reply{Message: message.whole(), Truncated: finish == "length", Usage: usage}, nil
}
