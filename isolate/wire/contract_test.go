package wire_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"git-dst/isolate/provider"
	"git-dst/isolate/relay"
	"git-dst/isolate/scripted"
	"git-dst/isolate/wire"
)

const key = "sk-dummy-0123456789abcdef"

// sample is one exchange, written out by hand and not derived from the wire's description.
type sample struct {
	relayPath string
	asked     string // fields of a worker's request that says Hello, with an output limit of 700

	path    string // at the provider
	keyIn   string // the header that holds the key, after scheme
	scheme  string
	headers http.Header // others, beyond those of every wire
	sent    string      // the body, for a stream from model cheap at low effort
}

var samples = map[provider.WireName]sample{
	"chat": {
		relayPath: "/v1/chat/completions",
		asked:     `"messages":[{"role":"user","content":"Hello"}],"max_tokens":700,"reasoning_effort":"max"`,
		path:      "/main/chat/completions", keyIn: "Authorization", scheme: "Bearer ",
		sent: `{"max_tokens":700,"model":"cheap","reasoning_effort":"low","stream":true,"stream_options":{"include_usage":true},` +
			`"messages":[{"role":"user","content":"Hello"}]}`,
	},
	"responses": {
		relayPath: "/v1/responses",
		asked:     `"input":[{"role":"user","content":"Hello"}],"instructions":"Be brief","max_output_tokens":700,"reasoning":{"effort":"max"},"store":true`,
		path:      "/main/responses", keyIn: "Authorization", scheme: "Bearer ",
		sent: `{"instructions":"Be brief","max_output_tokens":700,"model":"cheap","reasoning":{"effort":"low"},"store":false,"stream":true,` +
			`"input":[{"role":"user","content":"Hello"}]}`,
	},
	"anthropic": {
		relayPath: "/v1/messages",
		asked:     `"messages":[{"role":"user","content":"Hello"}],"system":"Be brief","max_tokens":700,"output_config":{"effort":"max"}`,
		path:      "/anthropic/v1/messages", keyIn: "X-Api-Key",
		headers: http.Header{"Anthropic-Version": {"2023-06-01"}, "Anthropic-Beta": {"a-beta"}},
		sent: `{"max_tokens":700,"model":"cheap","output_config":{"effort":"low"},"stream":true,"system":"Be brief",` +
			`"messages":[{"role":"user","content":"Hello"}]}`,
	},
}

// TestContract is what every wire must do.
func TestContract(t *testing.T) {
	if len(samples) != len(wire.All) {
		t.Errorf("there are %d samples for %d wires", len(samples), len(wire.All))
	}
	for _, w := range wire.All {
		s, ok := samples[w.Name]
		if !ok {
			t.Errorf("wire %s needs a sample", w)
			continue
		}
		c := contract{w, s}
		t.Run(w.String(), func(t *testing.T) {
			t.Run("sends exactly its sample", c.sendsItsSample)
			t.Run("refuses what the provider would act on", c.refuses)
			t.Run("masks credentials", c.masks)
			t.Run("meters whole replies only", c.meters)
			if w.CountPath != "" {
				t.Run("counts tokens free of charge", c.counts)
			}
			if _, err := wire.Builtin(w.Name); err == nil {
				t.Run("carries a conversation", c.converses)
			}
		})
	}
}

type contract struct {
	wire *wire.Wire
	sample
}

func (c contract) body(stream bool, more string) string {
	return fmt.Sprintf(`{"model":"dear","service_tier":"priority","":1,"stream":%t,%s%s}`, stream, c.asked, more)
}

func relayTo(mainURL, anthropicURL, key string) *relay.Relay {
	return relay.New(relay.Config{
		Provider: provider.Provider{BaseURL: mainURL, AnthropicURL: anthropicURL},
		Model:    "cheap", Effort: provider.Low, Key: key,
	})
}

func scriptedRelay(t *testing.T, steps ...scripted.Step) (*relay.Relay, *scripted.Server) {
	t.Helper()
	server, err := scripted.Start(scripted.Steps(steps...))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return relayTo(server.URL, server.URL, key), server
}

func post(r *relay.Relay, path, body string) *httptest.ResponseRecorder {
	req := httptest.NewRequest(http.MethodPost, path, strings.NewReader(body))
	req.Header = http.Header{"Authorization": {"Bearer own"}, "X-Api-Key": {"own"}, "Anthropic-Beta": {"a-beta"}, "Cookie": {"own"}}
	w := httptest.NewRecorder()
	r.ServeHTTP(w, req)
	return w
}

func (c contract) sendsItsSample(t *testing.T) {
	type request struct {
		Path, Body string
		Header     http.Header
	}
	arrived := make(chan request, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		req.Header.Del("Accept-Encoding") // the transport's own
		req.Header.Del("Content-Length")
		arrived <- request{req.RequestURI, string(body), req.Header}
	}))
	defer server.Close()
	for _, key := range []string{key, ""} {
		want := request{c.path, c.sent, http.Header{"Content-Type": {"application/json"}, "User-Agent": {"git-dst"}}}
		maps.Copy(want.Header, c.headers)
		if key != "" {
			want.Header.Set(c.keyIn, c.scheme+key)
		}
		if w := post(relayTo(server.URL+"/main/", server.URL+"/anthropic", key), c.relayPath+"?own=1", c.body(true, "")); w.Code != http.StatusOK {
			t.Fatalf("%d %s", w.Code, w.Body)
		}
		if diff := cmp.Diff(want, <-arrived); diff != "" {
			t.Errorf("with key %q (-want +got):\n%s", key, diff)
		}
	}
}

func (c contract) refuses(t *testing.T) {
	r, server := scriptedRelay(t)
	for _, body := range []string{
		c.body(true, `,"tools":[{"type":"web_search"}]`),
		c.body(true, `,"previous_response_id":"stored"`),
		c.body(true, `,"n":2`),
		c.body(true, `,"model":"again"`),
		strings.Replace(c.body(true, ""), "700", "-1", 1),
		strings.Replace(c.body(true, ""), `"Hello"`, `[{"type":"text","url":"http://example.invalid"}]`, 1),
	} {
		if w := post(r, c.relayPath, body); w.Code != http.StatusBadRequest || len(server.Requests()) > 0 {
			t.Fatalf("%s: %d %s", body, w.Code, w.Body)
		}
	}
}

func (c contract) masks(t *testing.T) {
	const token = "ghp_" + "k3VbQ9zT7mXw2LpR5cYh8NdJ4sGf6AeU1oKi"
	r, server := scriptedRelay(t)
	post(r, c.relayPath, strings.NewReplacer("Hello", "Hello "+token, "Be brief", token).Replace(c.body(true, "")))
	if got := server.Requests()[0]; strings.Contains(string(got.Body), token) || !strings.HasPrefix(got.Prompt, "Hello ") {
		t.Errorf("sent %s", got.Body)
	}
}

func (c contract) meters(t *testing.T) {
	usage := provider.Usage{Cached: 100, Input: 20, Output: 3}
	for _, stream := range []bool{true, false} {
		for fault, whole := range map[scripted.Fault]bool{0: true, scripted.Truncated: true, scripted.Cut: false, scripted.Empty: false, scripted.NoUsage: false} {
			r, _ := scriptedRelay(t, scripted.Step{Say: "Hi", Usage: usage, Fault: fault})
			post(r, c.relayPath, c.body(stream, ""))
			switch got := r.Spend(); {
			case whole && (got.Usage != usage || got.Estimated != 0 || fmt.Sprint(got.Models) != "[cheap]"),
				!whole && (got.Usage.Output != 700 || got.Estimated != 1):
				t.Errorf("stream %t, fault %d: %+v", stream, fault, got)
			}
		}
	}
}

func (c contract) counts(t *testing.T) {
	r, _ := scriptedRelay(t)
	if w := post(r, c.wire.BasePath+c.wire.CountPath, c.body(false, "")); w.Code != http.StatusOK || r.Spend().Requests != 0 {
		t.Errorf("%d %s, spend %+v", w.Code, w.Body, r.Spend())
	}
}

func (c contract) converses(t *testing.T) {
	usage := provider.Usage{Cached: 100, Input: 20, Output: 3}
	r, server := scriptedRelay(t,
		scripted.Step{Say: "Lost", Fault: scripted.Interrupted},
		scripted.Step{Say: "Looking.", Tool: "read", Args: []byte(`{"path":"a"}`), Usage: usage},
		scripted.Step{Say: "It says", Fault: scripted.Truncated})
	client := wire.Client{RelayURL: relay.URL, Wire: c.wire.Name, Do: r.Do}
	request := wire.Request{
		Messages: []wire.Message{{Role: wire.System, Content: "Be brief"}, {Role: wire.User, Content: "Hello"}},
		Tools:    []wire.Function{{Name: "read", Parameters: []byte("{}")}}, MaxOutput: 700,
	}
	reply, err := client.Complete(t.Context(), request)
	calls := reply.Message.ToolCalls
	if err != nil || reply.Truncated || reply.Usage != usage || reply.Message.Content != "Looking." ||
		len(calls) != 1 || calls[0].Function != (wire.FunctionCall{Name: "read", Arguments: `{"path":"a"}`}) {
		t.Fatalf("the first reply: %+v, %v", reply, err)
	}
	request.Messages = append(request.Messages, reply.Message, wire.Message{Role: wire.ToolResult, ToolCallID: calls[0].ID, Content: "the text"})
	if reply, err = client.Complete(t.Context(), request); err != nil || !reply.Truncated {
		t.Fatalf("the second reply: %+v, %v", reply, err)
	}
	got := server.Requests()[2]
	if got.Wire != c.wire || got.Prompt != "Hello\n" || got.Turn != 1 || got.ToolOutput != "the text" || got.MaxOutput != 700 || fmt.Sprint(got.Tools) != "[read]" {
		t.Errorf("the provider understood %s as turn %d of %q", got.Body, got.Turn, got.Prompt)
	}
}

func TestAProviderMustNameAWireOfTheBuiltinWorker(t *testing.T) {
	for _, p := range []provider.Provider{provider.DeepSeek(), provider.OpenAI()} {
		if err := wire.ValidateProvider(p); err != nil {
			t.Error(err)
		}
	}
	for _, name := range []provider.WireName{"anthropic", "pigeon"} {
		err := wire.ValidateProvider(provider.Provider{Name: "own", BaseURL: "http://example.invalid", Wire: name})
		if want := `providers.own.wire must be "chat" or "responses"`; fmt.Sprint(err) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}
