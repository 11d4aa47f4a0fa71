package wire

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"

	"git-dst/isolate/provider"
)

// Anthropic is the messages wire, which Claude Code speaks. The built-in worker does not.
var Anthropic = &Wire{
	Name:      "anthropic",
	Path:      "/v1/messages",
	CountPath: "/v1/messages/count_tokens",
	baseURL:   anthropicURL,
	authorize: authorizeAnthropic,
	allowed: rules{
		conversation: "messages",
		system:       "system",
		passed:       "tools tool_choice stream stop_sequences temperature top_p top_k thinking",
		limits:       "max_tokens",
		items:        "- text image thinking redacted_thinking tool_use tool_result",
		tools:        "- custom",
	},
	pin:   pinAnthropic,
	meter: meterAnthropic,
}

func anthropicURL(p provider.Provider) (string, error) {
	if p.AnthropicURL == "" {
		return "", fmt.Errorf("provider %s has no Anthropic endpoint: set providers.%[1]s.anthropic_url, or choose another runtime", p.Name)
	}
	return p.AnthropicURL, nil
}

func authorizeAnthropic(h http.Header, key string, fromWorker http.Header) {
	h.Set("Anthropic-Version", "2023-06-01")
	if betas := fromWorker.Get("Anthropic-Beta"); betas != "" {
		h.Set("Anthropic-Beta", betas)
	}
	if key != "" {
		h.Set("X-Api-Key", key)
	}
}

func pinAnthropic(fields object, p Pins) {
	fields["max_tokens"] = fmt.Append(nil, p.MaxOutput)
	if p.Effort != "" {
		fields["output_config"] = fmt.Appendf(nil, `{"effort":%s}`, quote(string(p.Effort)))
	}
}

func meterAnthropic(m *Meter, data []byte) {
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
	m.tally.cacheApart = true
	if m.tally.add(msg.Usage) {
		m.final = event.Type == "message_delta" || event.Type == "message"
	}
}
