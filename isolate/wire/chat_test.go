package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"unicode"

	"git-dst/isolate/provider"
)

const wholeStream = ": keep-alive\r\n\r\n" +
	`data: {"choices":[{"delta":{"content":null,"reasoning_content":"Let me "}}],"usage":null,"error":null}

data:{"choices":[{"delta":{"reasoning_content":"see.","content":"Both."}}]}

data: {"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"read","arguments":"{\"pa"}},{"index":1,"function":{"name":"shell"}}]}}]}

: keep-alive

data: {"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":"th\":1}"}}]}}]}

data: {"choices":[{"delta":{"tool_calls":[{"index":0,"id":"c","function":{"name":"edit","arguments":"{}"}}]},"finish_reason":"tool_calls"}]}

data: {"choices":[],"usage":{"prompt_tokens":10,"completion_tokens":3,"prompt_tokens_details":{"prompt_cache_hit_tokens":4}}}

data: [DONE]
`

func TestReplyIsAssembledFromItsPieces(t *testing.T) {
	reply, err := decodeChat(strings.NewReader(wholeStream))
	if err != nil {
		t.Fatal(err)
	}
	m := reply.Message
	got := fmt.Sprintln(*m.ReasoningContent, m.Content, m.ToolCalls, reply.Usage)
	if want := `Let me see. Both. [{a function {read {"path":1}}} {call_1 function {shell }} {c function {edit {}}}] {4 6 0 3}` + "\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestIncompleteReplyIsAskedForAgain(t *testing.T) {
	for name, first := range map[string]string{
		"empty":        "",
		"keep-alives":  ": keep-alive\n\n\n",
		"cut":          wholeStream[:200],
		"garbage":      "data: <html>\n\n",
		"error":        `data: {"error":{"message":"overloaded"}}`,
		"vLLM aborts":  `data: {"choices":[{"delta":{"content":"Half"},"finish_reason":"abort"}]}`,
		"no resources": `data: {"choices":[{"delta":{"content":"Half"},"finish_reason":"insufficient_system_resource"}]}`,
		"interrupted":  `data: {"choices":[{"delta":{"content":"Half"},"finish_reason":"aborted"}]}`,
	} {
		bodies := make(chan string, 2)
		bodies <- first
		bodies <- wholeStream
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, <-bodies) }))
		var cause error
		reply, err := Client{RelayURL: server.URL, Do: provider.Do, OnRetry: func(err error) { cause = err }}.Complete(t.Context(), Request{})
		if err != nil || reply.Message.Content != "Both." || !errors.Is(cause, errIncomplete) {
			t.Errorf("%s: %+v, %v after %v", name, reply, err, cause)
		}
		server.Close()
	}
}

// deltas returns a whole stream of the pieces.
func deltas(pieces ...string) (stream string) {
	for _, piece := range pieces {
		stream += `data: {"choices":[{"delta":{` + piece + "}}]}\n\n"
	}
	return stream + `data: {"choices":[{"finish_reason":"stop"}]}`
}

var thinking = map[string]struct{ stream, want string }{
	"none":     {deltas(`"content":"Hi"`), `"content":"Hi"}`},
	"DeepSeek": {deltas(`"content":null,"reasoning_content":""`, `"content":"Hi","reasoning_content":null`), `"content":"Hi","reasoning_content":""}`},
	"Ollama":   {deltas(`"reasoning":"H"`, `"reasoning":"m"`), `"content":"","reasoning":"Hm"}`},
	"OpenRouter": {
		deltas(`"reasoning":"H","reasoning_details":[{"type":"reasoning.text","text":"H","format":"f","index":0}]`,
			`"reasoning":"m","reasoning_details":[{"type":"reasoning.text","text":"m","index":0},{"type":"reasoning.text","signature":"s","index":0}]`,
			`"reasoning_details":[{"type":"reasoning.encrypted","id":"a","data":"x"},{"type":"reasoning.encrypted","id":"b","data":"y"}]`),
		`"content":"","reasoning_details":[{"type":"reasoning.text","index":0,"format":"f","text":"Hm","signature":"s"},` +
			`{"type":"reasoning.encrypted","index":0,"id":"a","data":"x"},{"type":"reasoning.encrypted","index":0,"id":"b","data":"y"}]}`,
	},
}

func TestReasoningGoesBackAsItCame(t *testing.T) {
	for name, test := range thinking {
		reply, err := decodeChat(strings.NewReader(test.stream))
		if body, _ := encodeChat(Request{Messages: []Message{reply.Message}}, provider.Model{}); !strings.Contains(string(body), test.want) {
			t.Errorf("%s: %s, %v", name, body, err)
		}
	}
}

func TestServerThatWantsReasoningGetsItOnEveryReply(t *testing.T) {
	thoughtful, hasty := Message{Role: Assistant, Thinking: Thinking{ReasoningContent: new("Hm")}}, Message{Role: Assistant}
	for _, test := range []struct {
		model    provider.Model
		messages []Message
	}{{provider.DeepSeek().Model("deepseek-flash"), []Message{hasty}}, {provider.Model{}, []Message{thoughtful, hasty}}} {
		body, err := encodeChat(Request{Messages: append(test.messages, Message{Role: User})}, test.model)
		if strings.Count(string(body), "reasoning_content") != len(test.messages) {
			t.Errorf("%s, %v", body, err)
		}
	}
}

// Each is asked for once: every further try would be charged its worst case.
func TestHopelessErrorAfterStatus200IsARefusal(t *testing.T) {
	const long = `{"code":"context_length_exceeded","message":"Your input exceeds the context window of this model."}`
	for _, test := range []struct {
		wire       *Wire
		kind, body string
		overflow   bool
	}{
		{Chat, "text/event-stream", `data: {"error":` + long + `}`, true},
		{Chat, "application/json", "\n\n{\n" + `"error":` + long + `}`, true},
		{Responses, "text/event-stream", `data: {"type":"error","error":` + long + `}`, true},
		{Responses, "text/event-stream", `data: {"type":"response.failed","response":{"error":` + long + `}}`, true},
		{Responses, "text/event-stream", `data: {"type":"error","code":"insufficient_quota","message":"You exceeded your quota."}`, false},
	} {
		asked := 0
		_, err := Client{Wire: test.wire.Name, Do: func(*http.Request) (*http.Response, error) {
			asked++
			return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {test.kind}}, Body: io.NopCloser(strings.NewReader(test.body))}, nil
		}}.Complete(t.Context(), Request{})
		if e, ok := errors.AsType[*provider.StatusError](err); !ok || asked != 1 || e.Overflow() != test.overflow || strings.Contains(e.Error(), "needs funds") == test.overflow {
			t.Errorf("%s: %v after %d requests", test.body, err, asked)
		}
	}
}

func FuzzReadReply(f *testing.F) {
	f.Add(wholeStream)
	f.Add(deltas(`"tool_calls":[{"index":0,"id":"call_1"},{"index":1},{"index":2,"id":"call_1"}]`))
	f.Add(`data: {"error":{"message":"\u001b[2J"}}`)
	f.Add(`data: {"type":"response.completed","response":{"output":[` + output + `]}}`)
	for _, test := range thinking {
		f.Add(test.stream)
	}
	f.Fuzz(func(t *testing.T, stream string) {
		for _, w := range All {
			if w.decode == nil {
				continue
			}
			reply, err := w.decode(strings.NewReader(stream))
			padded, paddedErr := w.decode(strings.NewReader(strings.ReplaceAll(stream, "\n", "\r\n\n: keep-alive\n")))
			if !reflect.DeepEqual(reply, padded) || fmt.Sprint(err) != fmt.Sprint(paddedErr) {
				t.Errorf("keep-alives changed %+v, %v to %+v, %v", reply, err, padded, paddedErr)
			}
			if err != nil && (strings.ContainsFunc(err.Error(), unicode.IsControl) || !reflect.DeepEqual(reply, Reply{})) {
				t.Errorf("%q came with %+v", err, reply)
			}
			taken := map[string]bool{"": true}
			for _, call := range reply.Message.ToolCalls {
				if taken[call.ID] {
					t.Errorf("no answer could name the call %q", call.ID)
				}
				taken[call.ID] = true
			}
			// A rework must send the same bytes, to hit the cache.
			var stored Message
			saved, _ := json.Marshal(reply.Message)
			err = json.Unmarshal(saved, &stored)
			now, nowErr := w.encode(Request{Messages: []Message{reply.Message}}, provider.Model{})
			later, laterErr := w.encode(Request{Messages: []Message{stored}}, provider.Model{})
			if err := errors.Join(err, nowErr, laterErr); err != nil || string(now) != string(later) {
				t.Errorf("%s became %s: %v", now, later, err)
			}
		}
	})
}
