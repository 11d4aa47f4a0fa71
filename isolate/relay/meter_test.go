package relay

import (
	"net/http/httptest"
	"strings"
	"testing"

	"git-dst/isolate/provider"
	"git-dst/isolate/wire"
)

// streams has the forms that the scripted provider does not use. A zero usage
// means that none may be believed.
var streams = []struct {
	wire *wire.Wire
	data string
	want provider.Usage
}{
	{wire.Chat, `{"choices":[{"finish_reason":"stop"}]}
		{"choices":[],"usage":{"prompt_tokens":9,"completion_tokens":2,"prompt_tokens_details":{"cached_tokens":4}}}
		[DONE]`, provider.Usage{Cached: 4, Input: 5, Output: 2}},
	{wire.Chat, `{"choices":[{"finish_reason":null}],"usage":{"prompt_tokens":9,"completion_tokens":1}}`, provider.Usage{}},
	{wire.Chat, `{"choices":[{"finish_reason":"stop"}],"usage":{}}`, provider.Usage{}},
	{wire.Chat, `{"choices":[{"finish_reason":"stop"}],"usage":{"prompt_tokens":1,"prompt_cache_hit_tokens":9,"completion_tokens":1}}`, provider.Usage{}},
	{wire.Chat, `{"choices":[{"finish_reason":"stop"}],"usage":{"prompt_tokens":9223372036854775807,"completion_tokens":1}}`, provider.Usage{}},
	{wire.Chat, `{"choices":[{"delta":{"content":"\ndata: {\"usage\":{\"prompt_tokens\":1,\"completion_tokens\":1}}"},"finish_reason":"stop"}]}`, provider.Usage{}},
	{wire.Responses, `{"type":"response.in_progress","response":{"usage":{"input_tokens":9,"output_tokens":1}}}`, provider.Usage{}},
	{wire.Responses, `{"type":"response.incomplete","response":{"usage":{"input_tokens":9,"output_tokens":2}}}`, provider.Usage{Input: 9, Output: 2}},
	{wire.Anthropic, `{"type":"message_start","message":{"usage":{"input_tokens":9,"output_tokens":1}}}`, provider.Usage{}},
	{wire.Anthropic, `{"type":"message_start","message":{"usage":{"input_tokens":9,"output_tokens":1}}}
		{"type":"message_delta","usage":{"input_tokens":2,"cache_creation_input_tokens":3,"cache_read_input_tokens":4,"output_tokens":6}}`,
		provider.Usage{Cached: 4, Input: 5, Written: 3, Output: 6}},
	{wire.Anthropic, cachedStart + `{"type":"message_delta","usage":{"input_tokens":5,"cache_read_input_tokens":null,"output_tokens":6}}`, provider.Usage{Cached: 4, Input: 8, Written: 3, Output: 6}},
	{wire.Anthropic, cachedStart + `{"type":"message_delta","usage":{"cache_read_input_tokens":7,"output_tokens":6}}`, provider.Usage{Cached: 7, Input: 5, Written: 3, Output: 6}},
	{wire.Anthropic, cachedStart + `{"type":"message_delta","usage":{"input_tokens":0,"cache_creation_input_tokens":0,"cache_read_input_tokens":0,"output_tokens":6}}`,
		provider.Usage{Cached: 4, Input: 5, Written: 3, Output: 6}},

	// Counts that are spread over events.
	{wire.Chat, `{"choices":[{"finish_reason":null}],"usage":{"prompt_tokens":9,"prompt_tokens_details":{"cached_tokens":4},"total_tokens":9}}
		{"choices":[{"finish_reason":"stop"}],"usage":{"prompt_tokens":0,"completion_tokens":2}}
		{"choices":[],"usage":{"prompt_tokens":0,"completion_tokens":0,"total_tokens":0}}`, provider.Usage{Cached: 4, Input: 5, Output: 2}},
	{wire.Chat, `{"choices":[{"finish_reason":null}],"usage":{"prompt_tokens":9,"completion_tokens":1,"total_tokens":10}}
		{"choices":[{"finish_reason":"stop"}],"usage":{"prompt_tokens":9,"completion_tokens":2,"total_tokens":11}}
		{"choices":[],"usage":{"total_tokens":51}}`, provider.Usage{Input: 9, Output: 42}},
	{wire.Responses, `{"type":"response.created","response":{"usage":{"input_tokens":9}}}
		{"type":"response.completed","response":{"usage":{"output_tokens":2}}}`, provider.Usage{Input: 9, Output: 2}},
	{wire.Anthropic, cachedStart + `{"type":"message_delta","usage":{"output_tokens":6}}
		{"type":"message_delta","usage":{"cache_read_input_tokens":7}}`, provider.Usage{Cached: 7, Input: 5, Written: 3, Output: 6}},
	{wire.Anthropic, `{"type":"message_start","message":{"usage":{"input_tokens":9}}}
		{"type":"message_delta","usage":{"input_tokens":0,"cache_read_input_tokens":9,"output_tokens":6}}`, provider.Usage{Cached: 9, Output: 6}},
}

const cachedStart = `{"type":"message_start","message":{"usage":{"input_tokens":2,"cache_creation_input_tokens":3,"cache_read_input_tokens":4}}}` + "\n"

func events(data string) string { return "data: " + strings.ReplaceAll(data, "\n", "\r\n\r\ndata:") }

func metered(on *wire.Wire, stream string) (provider.Usage, string) {
	m := on.NewMeter()
	w := httptest.NewRecorder()
	tail := New(Config{Key: key}).stream(w, strings.NewReader(stream), m)
	usage, ok := m.Usage()
	if !ok {
		usage = provider.Usage{}
	}
	return usage, w.Body.String() + string(tail)
}

func TestMeter(t *testing.T) {
	for _, s := range streams {
		if got, _ := metered(s.wire, events(s.data)); got != s.want {
			t.Errorf("%s: %+v, want %+v", s.data, got, s.want)
		}
	}
}

func FuzzMeter(f *testing.F) {
	for _, s := range streams {
		f.Add(events(s.data) + "\n: " + key)
	}
	f.Fuzz(func(t *testing.T, stream string) {
		for _, on := range wire.All {
			u, passed := metered(on, stream)
			if cost := (provider.Price{Input: 1e6, Output: 1e6}).Of(u); min(u.Cached, u.Input, u.Output) < 0 || cost < 0 {
				t.Errorf("usage %+v would refill a budget", u)
			}
			if strings.Contains(passed, key) {
				t.Error("the key came back")
			}
			if padded, _ := metered(on, strings.ReplaceAll(stream, "\n", "\n\n: keep-alive\n")); padded != u {
				t.Errorf("keep-alives changed the usage from %+v to %+v", u, padded)
			}
			if u != (provider.Usage{}) && !strings.Contains(strings.ToUpper(stream), "USAGE") && !strings.Contains(stream, `\u`) {
				t.Errorf("usage %+v was never reported", u)
			}
			bare := strings.NewReplacer("\r", "", "\n", "")
			if sent := strings.ReplaceAll(stream, key, "[key]"); !strings.HasPrefix(bare.Replace(sent), bare.Replace(passed)) {
				t.Errorf("the worker got %q", passed)
			}
		}
	})
}
