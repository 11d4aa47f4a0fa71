package provider

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
)

// MaxEvent bounds one line of a stream, and a reply that is not streamed.
const MaxEvent = 16 << 20

// EndOfStream is the data of the last event of a Chat Completions stream.
const EndOfStream = "[DONE]"

// Lines splits a stream of server-sent events into lines.
func Lines(r io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, MaxEvent)
	return lines
}

// EventData returns what a line of a stream carries: nothing for keep-alive
// comments, blank lines and event names.
func EventData(line []byte) []byte {
	data, ok := bytes.CutPrefix(line, []byte("data:"))
	if !ok {
		return nil
	}
	return bytes.TrimSpace(data)
}

type chunk struct {
	Choices []struct {
		Delta        delta
		FinishReason string `json:"finish_reason"`
	}
	Usage *ChatUsage
	Error *json.RawMessage
}

type delta struct {
	Content   string
	Reasoning *string `json:"reasoning_content"`
	ToolCalls []struct {
		Index int
		ToolCall
	} `json:"tool_calls"`
}

// draft gathers the pieces of a streamed reply.
type draft struct {
	content, reasoning strings.Builder
	reasoned           bool
	calls              []*draftCall
	finish             string
	usage              Usage
}

type draftCall struct {
	index     int
	id, name  string
	arguments strings.Builder
}

func readReply(body io.Reader) (Reply, error) {
	var d draft
	// A read error matters only if it leaves the reply without a finish reason.
	for lines := Lines(body); lines.Scan(); {
		data := EventData(lines.Bytes())
		if len(data) == 0 || string(data) == EndOfStream {
			continue
		}
		var c chunk
		if err := json.Unmarshal(data, &c); err != nil {
			return Reply{}, fmt.Errorf("%w: %w", ErrIncomplete, err)
		}
		if c.Error != nil {
			return Reply{}, fmt.Errorf("%w: %s", ErrIncomplete, oneLine(reasonIn(*c.Error)))
		}
		if c.Usage != nil {
			d.usage = c.Usage.Usage()
		}
		for _, choice := range c.Choices {
			d.add(choice.Delta)
			d.finish = cmp.Or(choice.FinishReason, d.finish)
		}
	}
	switch d.finish {
	case "":
		return Reply{}, fmt.Errorf("%w: the stream ended early", ErrIncomplete)
	case "insufficient_system_resource", "aborted", "error":
		return Reply{}, fmt.Errorf("%w: generation was interrupted (%s)", ErrIncomplete, d.finish)
	case "content_filter":
		return Reply{}, errFiltered
	}
	return Reply{Message: d.message(), Truncated: d.finish == "length", Usage: d.usage}, nil
}

func (d *draft) add(piece delta) {
	d.content.WriteString(piece.Content)
	if piece.Reasoning != nil {
		d.reasoned = true
		d.reasoning.WriteString(*piece.Reasoning)
	}
	for _, part := range piece.ToolCalls {
		call := d.call(part.Index, part.ID)
		call.name = cmp.Or(call.name, part.Function.Name)
		call.arguments.WriteString(part.Function.Arguments)
	}
}

// call finds the call that a piece continues, or starts one. Some servers give
// every call index 0, so a new id also starts one.
func (d *draft) call(index int, id string) *draftCall {
	for _, c := range slices.Backward(d.calls) {
		if c.index == index && (id == "" || id == c.id) {
			return c
		}
	}
	c := &draftCall{index: index, id: id}
	d.calls = append(d.calls, c)
	return c
}

func (d *draft) message() Message {
	m := Message{Role: Assistant, Content: d.content.String()}
	if d.reasoned {
		m.Reasoning = new(d.reasoning.String())
	}
	for i, c := range d.calls {
		call := ToolCall{ID: cmp.Or(c.id, fmt.Sprint("call_", i)), Type: "function"}
		call.Function.Name, call.Function.Arguments = c.name, c.arguments.String()
		m.ToolCalls = append(m.ToolCalls, call)
	}
	return m
}
