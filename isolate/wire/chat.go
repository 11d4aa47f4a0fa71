package wire

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"git-dst/isolate/provider"
)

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

func readChat(body io.Reader) (Reply, error) {
	var (
		message draft
		finish  string
		tally   Tally
	)
	for data := range events(body) {
		var c chunk
		if err := json.Unmarshal(data, &c); err != nil {
			return Reply{}, fmt.Errorf("%w: %w", errIncomplete, err)
		}
		if c.Error != nil {
			return Reply{}, lateError(*c.Error)
		}
		tally.Add(c.Usage)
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
	usage, _ := tally.Usage() // the relay judges it
	return Reply{Message: message.whole(), Truncated: finish == "length", Usage: usage}, nil
}
