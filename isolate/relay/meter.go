package relay

import (
	"cmp"
	"encoding/json"
	"strings"
	"unicode"

	"git-dst/isolate/provider"
	"git-dst/isolate/wire"
)

// meter reads usage from the events of one reply, or from its whole body.
// What it cannot decode it ignores: the reply is then charged as reserved.
type meter struct {
	model   string
	tally   wire.Tally
	final   bool // the tally covers the whole reply
	ended   bool // the last event has been seen
	stopped bool // Chat Completions: generation has finished
}

// reported returns the usage seen so far, and whether that is believable and all.
func (m *meter) reported() (provider.Usage, bool) {
	u, believable := m.tally.Usage()
	return u, believable && m.final
}

// unbounded returns how much of the output a lower limit might not have held: all
// of it if the server passed this limit, and otherwise what it counted apart.
func (m *meter) unbounded(limit int64) int64 {
	if u, _ := m.tally.Usage(); u.Output-m.tally.Hidden() > limit {
		return u.Output
	}
	return m.tally.Hidden()
}

// models returns the model that the reply named, if that is fit to record.
func (m *meter) models() []string {
	if m.model == "" || len(m.model) > 200 || strings.ContainsFunc(m.model, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return nil
	}
	return []string{m.model}
}

func (m *meter) chat(data []byte) {
	if string(data) == wire.EndOfStream {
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
	if m.tally.Add(event.Usage) {
		// Some servers send running totals, which are no use if the stream is cut.
		m.final = m.stopped
	}
}

func (m *meter) responses(data []byte) {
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
	if m.tally.Add(r.Usage) {
		m.final = m.ended || event.Type == ""
	}
}

func (m *meter) messages(data []byte) {
	type message struct {
		Model string
		Usage json.RawMessage
	}
	var event struct {
		Type    string
		Start   *message `json:"message"`
		message          // message_delta, or a reply that is not streamed
	}
	if json.Unmarshal(data, &event) != nil {
		return
	}
	msg := cmp.Or(event.Start, &event.message)
	m.model = cmp.Or(msg.Model, m.model)
	m.ended = event.Type == "message_stop"
	m.tally.CacheApart = true
	if m.tally.Add(msg.Usage) {
		m.final = event.Type == "message_delta" || event.Type == "message"
	}
}
