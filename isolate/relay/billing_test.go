package relay

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"git-dst/isolate/provider"
	"git-dst/isolate/wire"
	"git-dst/routing/money"
)

// reporting serves replies on any wire whose usage has some fields.
func reporting(t *testing.T, fields string) string {
	return serveFunc(t, func(w http.ResponseWriter, r *http.Request) {
		var asked struct{ Stream bool }
		if body, err := io.ReadAll(r.Body); err != nil || json.Unmarshal(body, &asked) != nil {
			t.Errorf("the provider got %q: %v", body, err)
		}
		usage := `"usage":{` + fields + "}"
		whole := `{"choices":[{"finish_reason":"stop"}],` + usage + "}"
		stream := whole + "\n" + wire.EndOfStream
		switch r.URL.Path {
		case wire.Responses.Path:
			whole, stream = "{"+usage+"}", `{"type":"response.completed","response":{`+usage+"}}"
		case wire.Anthropic.Path:
			whole, stream = `{"type":"message",`+usage+"}", `{"type":"message_delta",`+usage+"}\n"+`{"type":"message_stop"}`
		}
		if asked.Stream {
			whole = events(stream)
		}
		fmt.Fprint(w, whole)
	})
}

func TestEveryBilledTokenIsCountedOnce(t *testing.T) {
	const counts = `"prompt_tokens":100,"completion_tokens":10,`
	otherNames := strings.NewReplacer(`"prompt_tokens`, `"input_tokens`, `"completion_tokens`, `"output_tokens`)
	thought := provider.Usage{Input: 100, Output: 410}
	anyWire := map[string]provider.Usage{
		counts + `"total_tokens":510`: thought,
		counts + `"total_tokens":510,"completion_tokens_details":{"reasoning_tokens":400}`: thought,
		counts + `"completion_tokens_details":{"reasoning_tokens":400}`:                    thought,
		counts + `"total_tokens":110,"reasoning_tokens":400`:                               thought,
		counts + `"total_tokens":116,"completion_tokens_details":{"reasoning_tokens":6}`:   {Input: 100, Output: 16},
		counts + `"total_tokens":110,"completion_tokens_details":{"reasoning_tokens":6}`:   {Input: 100, Output: 10},
		counts + `"completion_tokens_details":{"thinking_tokens":10}`:                      {Input: 100, Output: 10},
		`"prompt_tokens":100,"completion_tokens":0,"total_tokens":510`:                     thought,

		counts + `"cache_read_input_tokens":700,"cache_creation_input_tokens":30`:                   {Cached: 700, Input: 130, Written: 30, Output: 10},
		counts + `"cache_read_input_tokens":40,"cache_creation_input_tokens":30,"total_tokens":180`: {Cached: 40, Input: 130, Written: 30, Output: 10},
	}
	cacheWithin := map[string]provider.Usage{
		counts + `"prompt_tokens_details":{"cached_tokens":40,"cache_write_tokens":30},"total_tokens":110`:                                       {Cached: 40, Input: 60, Written: 30, Output: 10},
		counts + `"prompt_tokens_details":{"cached_tokens":40},"cache_read_input_tokens":40,"cache_creation_input_tokens":30,"total_tokens":110`: {Cached: 40, Input: 60, Written: 30, Output: 10},
		counts + `"cached_tokens":40,"total_tokens":510`:                                                                                         {Cached: 40, Input: 60, Output: 410},
	}
	const lifetimes = `"cache_creation":{"ephemeral_5m_input_tokens":20,"ephemeral_1h_input_tokens":10}`
	cacheApart := map[string]provider.Usage{
		counts + lifetimes: {Input: 130, Written: 30, Output: 10},
		counts + lifetimes + `,"cache_creation_input_tokens":30`: {Input: 130, Written: 30, Output: 10},
	}
	eachWire(t, func(t *testing.T, path, body string) {
		ownWire := cacheWithin
		if path == wire.Anthropic.Path {
			ownWire = cacheApart
		}
		for _, cases := range []map[string]provider.Usage{anyWire, ownWire} {
			for fields, want := range cases {
				if path != chatPath {
					fields = otherNames.Replace(fields)
				}
				r := New(config(reporting(t, fields)))
				post(t.Context(), r, path, body)
				if got := r.Spend(); got.Usage != want || got.Estimated != 0 {
					t.Errorf("%s: %+v, want %+v", fields, got, want)
				}
			}
		}
	})
}

func TestOutputThatNoLimitHoldsIsReserved(t *testing.T) {
	for name, fields := range map[string]string{
		"counted apart":  `"prompt_tokens":10,"completion_tokens":10,"total_tokens":920`,
		"past the limit": `"prompt_tokens":10,"completion_tokens":4000`,
	} {
		url := reporting(t, fields)
		for limit := money.Amount(50_000); limit < 150_000; limit += 7_000 {
			// Each request is another attempt's, in a process that has only the record of those before it.
			var spent Spend
			var stopped error
			for stopped == nil {
				r := New(config(url, NewBudget("task", Limit{Cost: limit}, spent)))
				post(t.Context(), r, chatPath, hello)
				spent, stopped = spent.Add(r.Spend()), r.Err()
			}
			if !errors.Is(stopped, ErrCap) || spent.Cost > limit || spent.Requests == 0 {
				t.Errorf("%s: spent %v of %v: %v", name, spent.Cost, limit, stopped)
			}
		}
	}
}

func TestOneModelsUnboundedOutputIsNotHeldAgainstAnother(t *testing.T) {
	task := NewBudget("task", Limit{Cost: 100_000}, Spend{})
	url := reporting(t, `"prompt_tokens":10,"completion_tokens":10,"total_tokens":4020`)
	for i, model := range []string{"thinker", "thinker", "other"} {
		c := config(url, task)
		c.Model = model
		r := New(c)
		if post(t.Context(), r, chatPath, hello); errors.Is(r.Err(), ErrCap) != (i == 1) {
			t.Errorf("request %d, to %s: %v", i, model, r.Err())
		}
	}
}

func TestACutReplyCostsAtLeastWhatItHadCounted(t *testing.T) {
	r := New(config(serveFunc(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, events(`{"choices":[{}],"usage":{"prompt_tokens":10,"completion_tokens":1,"total_tokens":9010}}`))
	})))
	post(t.Context(), r, chatPath, hello)
	if s := r.Spend(); s.Usage.Output != 9000 || s.Estimated != 1 {
		t.Errorf("spend %+v", s)
	}
}

func TestARequestThatCannotBeRecordedIsNotSent(t *testing.T) {
	server, task, full := serve(t, greedy), NewBudget("task", Limit{Cost: 100_000}, Spend{}), errors.New("the disk is full")
	c := config(server.URL, task)
	c.OnSend = func(Spend) (func(Spend), error) { return nil, full }
	r := New(c)
	post(t.Context(), r, chatPath, hello)
	if len(server.Requests()) > 0 || !errors.Is(r.Err(), full) || task.held != (Limit{}) {
		t.Errorf("%d requests, error %v, %+v held", len(server.Requests()), r.Err(), task.held)
	}
}
