package provider

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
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
	reply, err := readReply(strings.NewReader(wholeStream))
	if err != nil {
		t.Fatal(err)
	}
	m := reply.Message
	got := fmt.Sprintln(*m.Reasoning, m.Content, m.ToolCalls, reply.Usage)
	if want := `Let me see. Both. [{a function {read {"path":1}}} {call_1 function {shell }} {c function {edit {}}}] {4 6 3}` + "\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestIncompleteReplyIsAskedForAgain(t *testing.T) {
	for name, first := range map[string]string{
		"empty":       "",
		"keep-alives": ": keep-alive\n\n\n",
		"cut":         wholeStream[:200],
		"garbage":     "data: <html>\n\n",
		"error":       `data: {"error":{"message":"overloaded"}}`,
		"interrupted": `data: {"choices":[{"delta":{"content":"Half"},"finish_reason":"aborted"}]}`,
	} {
		bodies := make(chan string, 2)
		bodies <- first
		bodies <- wholeStream
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, <-bodies) }))
		var cause error
		reply, err := Client{BaseURL: server.URL, OnRetry: func(err error) { cause = err }}.Complete(t.Context(), Request{})
		if err != nil || reply.Message.Content != "Both." || !errors.Is(cause, ErrIncomplete) {
			t.Errorf("%s: %+v, %v after %v", name, reply, err, cause)
		}
		server.Close()
	}
}

func TestReasonIsOnePrintableLineWithoutTheKey(t *testing.T) {
	for body, want := range map[string]string{
		`{"error":{"message":"bad key \u0073k-secret"}}`: "bad key [key]",
		`{"error":"no such model"}`:                      "no such model",
		`{"detail":"\u001b[2Jslow\ndown"}`:               "[2Jslow down",
		"<h1>Bad\r\nGateway</h1>":                        "<h1>Bad Gateway</h1>",
		"":                                               "Unauthorized",
	} {
		resp := http.Response{StatusCode: http.StatusUnauthorized, Body: io.NopCloser(strings.NewReader(body))}
		if got := ReadError(&resp, "sk-secret").Reason; got != want {
			t.Errorf("%s: %q, want %q", body, got, want)
		}
	}
}

func TestListModels(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/models" || r.Header.Get("Authorization") != "Bearer right" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, `{"data":[{"id":"m","context_window":9,"effort":{"supported_levels":["low"]}}]}`)
	}))
	defer server.Close()
	p := Provider{BaseURL: server.URL + "/v1/"}
	if models, err := ListModels(t.Context(), p, "right"); fmt.Sprint(models) != "[{m 9 0 {[low]}}]" {
		t.Errorf("%v, %v", models, err)
	}
	if _, err := ListModels(t.Context(), p, "wrong"); err == nil || !strings.Contains(err.Error(), "rejected the key") {
		t.Errorf("err = %v", err)
	}
}

func FuzzReadReply(f *testing.F) {
	f.Add(wholeStream)
	f.Fuzz(func(t *testing.T, stream string) {
		reply, _ := readReply(strings.NewReader(stream))
		for _, call := range reply.Message.ToolCalls {
			if call.ID == "" {
				t.Error("a call has no id to answer")
			}
		}
	})
}
