package relay

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"git-dst/isolate/provider"
	"git-dst/isolate/scripted"
	"git-dst/routing/money"
)

const (
	key      = "sk-dummy-0123456789abcdef"
	chatPath = "/v1/chat/completions"
	hello    = `{"messages":[{"role":"user","content":"Hello"}],"stream":true}`
)

// eachWire runs test with a greeting on each route, streamed and not.
func eachWire(t *testing.T, test func(t *testing.T, path, body string)) {
	for path, field := range map[string]string{chatPath: "messages", "/v1/responses": "input", "/v1/messages": "messages"} {
		for _, stream := range []bool{true, false} {
			t.Run(fmt.Sprintf("%s,stream=%t", path[4:], stream), func(t *testing.T) {
				test(t, path, fmt.Sprintf(`{"model":"dear","reasoning_effort":"max","stream":%t,%q:[{"role":"user","content":"Hello"}]}`, stream, field))
			})
		}
	}
}

func serve(t *testing.T, script scripted.Script) *scripted.Server {
	t.Helper()
	server, err := scripted.Start(script)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return server
}

func serveFunc(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// config prices cached, input and output tokens at 1, 2 and 10 micro-dollars.
func config(url string, budgets ...*Budget) Config {
	return Config{
		Provider: provider.Provider{
			Name: "test", BaseURL: url, AnthropicURL: url, MaxOutput: 1000, Efforts: []string{"low", "high"},
			Price: &provider.Price{Cached: new(1.0), Input: 2, Output: 10},
		},
		Model: "cheap", Effort: provider.Low, Key: key, Budgets: budgets,
	}
}

func post(ctx context.Context, r *Relay, path, body string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	req := httptest.NewRequestWithContext(ctx, http.MethodPost, path, strings.NewReader(body))
	req.Header.Set("Authorization", "Bearer the-workers-own")
	req.Header.Set("X-Forwarded-Host", "elsewhere")
	r.ServeHTTP(w, req)
	return w
}

func TestPinsAndMeters(t *testing.T) {
	eachWire(t, func(t *testing.T, path, body string) {
		usage := provider.Usage{Cached: 100, Input: 20, Output: 3}
		server := serve(t, scripted.Steps(scripted.Step{Say: "Hi there", Usage: usage}))
		var told Spend
		c := config(server.URL)
		c.OnSpend = func(delta Spend) { told = told.Add(delta) }
		r := New(c)
		if w := post(t.Context(), r, path, body); !strings.Contains(w.Body.String(), "Hi there") {
			t.Fatalf("%d %s", w.Code, w.Body)
		}
		if got := server.Requests()[0]; got.Model != "cheap" || got.Effort != "low" || got.Key != key || got.MaxOutput != 1000 {
			t.Errorf("the provider got %s with key %q", got.Body, got.Key)
		}
		want := Spend{Usage: usage, Cost: 170, Requests: 1, Models: []string{"cheap"}}
		if !reflect.DeepEqual(r.Spend(), want) || !reflect.DeepEqual(told, want) {
			t.Errorf("spend %+v, told %+v", r.Spend(), told)
		}
	})
}

// TestRealServer meters a server that we did not write; see docs/providers.md.
func TestRealServer(t *testing.T) {
	url := os.Getenv("DST_TEST_LLAMA_URL")
	if url == "" {
		t.Skip("set DST_TEST_LLAMA_URL to the address of a llama-server")
	}
	eachWire(t, func(t *testing.T, path, body string) {
		r := New(Config{Provider: provider.Provider{BaseURL: url, AnthropicURL: strings.TrimSuffix(url, "/v1"), MaxOutput: 8}, Model: "any"})
		w := post(t.Context(), r, path, body)
		if s := r.Spend(); s.Requests != 1 || s.Estimated != 0 || s.Usage.Output > 8 {
			t.Errorf("spend %+v after %d %s", s, w.Code, w.Body)
		}
	})
}

func TestSendsOnlyWhatTheServerTakes(t *testing.T) {
	var got *http.Request
	var body []byte
	c := config(serveFunc(t, func(_ http.ResponseWriter, req *http.Request) {
		got, body = req, make([]byte, req.ContentLength)
		_, _ = req.Body.Read(body)
	}))
	c.Key, c.Effort, c.Provider.Efforts, c.Provider.MaxTokensField = "", "", nil, provider.MaxCompletionTokens
	post(t.Context(), New(c), chatPath+"?model=dear", `{"messages":[],"max_tokens":7,"service_tier":"priority","reasoning_effort":"max","stream":1}`)
	if want := `{"max_completion_tokens":7,"model":"cheap","messages":[]}`; string(body) != want {
		t.Errorf("body = %s, want %s", body, want)
	}
	if got.RequestURI != "/chat/completions" || got.Header["Authorization"] != nil || got.Header["X-Forwarded-Host"] != nil {
		t.Errorf("request for %s with %v", got.RequestURI, got.Header)
	}
}

func TestRefusesWithoutAskingTheProvider(t *testing.T) {
	url := serveFunc(t, func(_ http.ResponseWriter, req *http.Request) { t.Errorf("the provider got %s", req.URL) })
	for _, test := range []struct {
		path, body, want string
		change           func(*Config)
	}{
		{path: "/v1/files", want: "model requests only"},
		{path: chatPath + "/../../files", want: "model requests only"},
		{path: chatPath, body: `{"n":2}`, want: "more than one"},
		{path: chatPath, body: strings.Repeat(" ", maxBody+1), want: "16 MiB"},
		{chatPath, hello, "choose from low, high", func(c *Config) { c.Effort = provider.Max }},
		{"/v1/messages", hello, "anthropic_url", func(c *Config) { c.Provider.AnthropicURL = "" }},
	} {
		c := config(url)
		if test.change != nil {
			test.change(&c)
		}
		if w := post(t.Context(), New(c), test.path, test.body); w.Code < 400 || !strings.Contains(w.Body.String(), test.want) {
			t.Errorf("%s: %d %s", test.path, w.Code, w.Body)
		}
	}
}

func TestCountingTokensIsFree(t *testing.T) {
	r := New(config(serve(t, scripted.Steps()).URL, NewBudget("attempt", Limit{}, Spend{})))
	w := post(t.Context(), r, "/v1/messages/count_tokens?beta=true", `{"messages":[]}`)
	if !strings.Contains(w.Body.String(), "input_tokens") || r.Spend().Requests != 0 {
		t.Errorf("%s, spend %+v", w.Body, r.Spend())
	}
}

func TestReplyWithoutUsageIsChargedAsReserved(t *testing.T) {
	eachWire(t, func(t *testing.T, path, body string) {
		r := New(config(serve(t, scripted.Steps(
			scripted.Step{Say: "Hi", Fault: scripted.NoUsage},
			scripted.Step{Say: "Hi", Fault: scripted.Cut},
			scripted.Step{Say: "Hi", Fault: scripted.Empty},
			scripted.Step{Say: "Hi", Usage: provider.Usage{Input: 10, Output: -1e9}},
		)).URL))
		for range 4 {
			post(t.Context(), r, path, body)
		}
		if s := r.Spend(); s.Estimated != 4 || s.Usage.Output != 4000 || s.Cost != money.Amount(2*s.Usage.Input+40_000) {
			t.Errorf("spend = %+v", s)
		}
	})
}

func TestCloseChargesTheRequestInFlight(t *testing.T) {
	arrived := make(chan struct{})
	r := New(config(serve(t, func(scripted.Request) scripted.Step {
		close(arrived)
		return scripted.Step{Delay: time.Hour}
	}).URL))
	go post(t.Context(), r, chatPath, hello)
	<-arrived
	r.Close()
	if s := r.Spend(); s.Estimated != 1 || r.Err() != nil {
		t.Errorf("spend %+v, err %v", s, r.Err())
	}
}

func TestEventsArePassedOnAsTheyCome(t *testing.T) {
	seen := make(chan struct{})
	r := New(config(serveFunc(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, ": first\n\n")
		_ = http.NewResponseController(w).Flush()
		<-seen
	})))
	resp, err := http.Post(serveFunc(t, r.ServeHTTP)+chatPath, "", strings.NewReader(hello))
	close(seen)
	if err != nil {
		t.Fatal(err)
	}
	resp.Body.Close()
}

func TestKeyNeverComesBack(t *testing.T) {
	for _, status := range []int{200, 400, 401, 500} {
		eachWire(t, func(t *testing.T, path, body string) {
			r := New(config(serveFunc(t, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Retry-After", "0")
				w.Header().Set("X-Echo", key)
				w.WriteHeader(status)
				fmt.Fprintf(w, `data: {"model":%q,"error":{"message":"bad key %[1]s"}}`, key)
			})))
			w := post(t.Context(), r, path, body)
			if all := fmt.Sprint(w.Header(), w.Body, r.Err(), r.Spend()); strings.Contains(all, key) || !strings.Contains(all, "bad key") {
				t.Errorf("%d: %s", status, all)
			}
		})
	}
}

func TestFollowsNoRedirect(t *testing.T) {
	other := serveFunc(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	r := New(config(serveFunc(t, http.RedirectHandler(other, http.StatusTemporaryRedirect).ServeHTTP)))
	if w := post(t.Context(), r, chatPath, hello); w.Code != 400 || w.Header().Get("Location") != "" || r.Err() == nil {
		t.Errorf("%d %v, err %v", w.Code, w.Header(), r.Err())
	}
}

func TestRefusalsAreRetriedOnlyWhereThatCanHelp(t *testing.T) {
	for status, want := range map[int]struct {
		tries int
		stops bool
	}{400: {1, false}, 422: {1, false}, 401: {1, true}, 402: {1, true}, 429: {10, true}, 503: {7, true}} {
		server := serve(t, scripted.Steps(scripted.Step{Status: status, Say: "token rate exceeded"}))
		c, told := config(server.URL), 0
		c.OnRetry = func(error, time.Duration) { told++ }
		r := New(c)
		w := post(t.Context(), r, chatPath, hello)
		if want.stops {
			w = post(t.Context(), r, chatPath, hello)
		}
		refusal, stopped := errors.AsType[*provider.StatusError](r.Err())
		if len(server.Requests()) != want.tries || told != want.tries-1 || stopped != want.stops || stopped && refusal.Reason != "token rate exceeded" {
			t.Errorf("%d: %d tries, err %v", status, len(server.Requests()), r.Err())
		}
		if w.Code != status || !strings.Contains(w.Body.String(), "token rate exceeded") || r.Spend().Requests != 0 {
			t.Errorf("%d: answered %d %s, spend %+v", status, w.Code, w.Body, r.Spend())
		}
	}
}

func TestExhaustedQuotaIsNoRateLimit(t *testing.T) {
	asked := 0
	r := New(config(serveFunc(t, func(w http.ResponseWriter, _ *http.Request) {
		asked++
		w.Header().Set("Retry-After", "0")
		http.Error(w, `{"error":{"message":"You exceeded your current quota.","type":"insufficient_quota"}}`, http.StatusTooManyRequests)
	})))
	if w := post(t.Context(), r, chatPath, hello); asked != 1 || w.Code != http.StatusPaymentRequired || !strings.Contains(fmt.Sprint(r.Err()), "needs funds") {
		t.Errorf("%d after %d requests: %v", w.Code, asked, r.Err())
	}
}
