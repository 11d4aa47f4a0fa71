package wire

import (
	"errors"
	"strings"
	"testing"

	"git-dst/isolate/provider"
)

func TestHowAResponseEnds(t *testing.T) {
	const said = `"output":[{"type":"reasoning","encrypted_content":"x"},{"type":"message","content":[{"text":"Hel"},{"text":"lo"}]}]`
	read := func(event string) (Reply, error) {
		return decodeResponses(strings.NewReader(": waiting\n\ndata: {\"type\":\"response.created\"}\n\nevent: last\ndata: " + event + "\n\n"))
	}
	reply, err := read(`{"type":"response.completed","response":{` + said + `,"usage":{"input_tokens":10,"input_tokens_details":{"cached_tokens":4},"output_tokens":2}}}`)
	if err != nil || reply.Truncated || reply.Message.Content != "Hello" || len(reply.Message.Items) != 1 || reply.Usage != (provider.Usage{Cached: 4, Input: 6, Output: 2}) {
		t.Errorf("a whole reply: %+v, %v", reply, err)
	}
	if reply, err := read(`{"type":"response.incomplete","response":{` + said + `,"incomplete_details":{"reason":"max_output_tokens"}}}`); err != nil || !reply.Truncated {
		t.Errorf("a reply at the output limit: %+v, %v", reply, err)
	}
	if _, err := read(`{"type":"response.incomplete","response":{"incomplete_details":{"reason":"content_filter"}}}`); !errors.Is(err, errFiltered) {
		t.Errorf("a filtered reply: %v", err)
	}
	for event, reason := range map[string]string{
		`{"type":"response.failed","response":{"error":{"message":"overloaded"}}}`: "overloaded",
		`{"type":"error","message":"overloaded"}`:                                  "overloaded",
		`{"type":"response.output_text.delta","delta":"Hel"}`:                      "ended early",
		`{"type":"response.comp`:                                                   "unexpected end",
	} {
		if _, err := read(event); !errors.Is(err, errIncomplete) || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s: %v", event, err)
		}
	}
}

const output = `{"type":"reasoning","id":"rs_1","summary":[],"content":null,"encrypted_content":"x"},` +
	`{"type":"reasoning","id":"rs_2","summary":[],"content":[]},` +
	`{"type":"reasoning","content":[{"type":"reasoning_text","text":"Hm"}],"encrypted_content":null},` +
	`{"type":"message","id":"msg_1","phase":"commentary","content":[{"type":"output_text","text":"Looking."}]},` +
	`{"type":"function_call","id":"fc_1","call_id":"a","name":"read","arguments":"{}"}`

func TestResponseGoesBackWithItsReasoningAndPhase(t *testing.T) {
	reply, err := decodeResponses(strings.NewReader(`data: {"type":"response.completed","response":{"output":[` + output + `]}}`))
	body, _ := encodeResponses(Request{Messages: []Message{reply.Message}}, provider.Model{})
	const want = `{"input":[{"type":"reasoning","encrypted_content":"x","summary":[]},` +
		`{"type":"reasoning","content":[{"type":"reasoning_text","text":"Hm"}],"summary":[]},` +
		`{"role":"assistant","phase":"commentary","content":"Looking."},` +
		`{"type":"function_call","call_id":"a","name":"read","arguments":"{}"}],"stream":true}`
	if string(body) != want {
		t.Errorf("got  %s\nwant %s\n%v", body, want, err)
	}
}
