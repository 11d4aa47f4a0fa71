package relay

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"git-dst/isolate/provider"
	"git-dst/isolate/scripted"
	"git-dst/isolate/wire"
	"git-dst/routing/money"
)

// greedy uses a token for every byte, and all the output that it may.
func greedy(r scripted.Request) scripted.Step {
	return scripted.Step{Say: "More", Usage: provider.Usage{Input: int64(len(r.Body)), Output: int64(r.MaxOutput)}}
}

func TestLastReplyIsClampedToTheCap(t *testing.T) {
	server := serve(t, greedy)
	r := New(config(server.URL, NewBudget("attempt", Limit{Cost: 30_000}, Spend{Cost: 12_000})))
	for range 5 {
		post(t.Context(), r, chatPath, hello)
	}
	requests := server.Requests()
	if len(requests) != 2 || requests[0].MaxOutput != 1000 || requests[1].MaxOutput > 600 || r.Spend().Cost > 18_000 {
		t.Errorf("%d requests, the last %s; spend %+v", len(requests), requests[len(requests)-1].Body, r.Spend())
	}
	if err := r.Err(); !errors.Is(err, ErrCap) || !strings.Contains(err.Error(), "the attempt has spent $0.028 of its $0.03") {
		t.Errorf("err = %v", err)
	}
}

func TestTokenCapAppliesOnlyWithoutAPrice(t *testing.T) {
	for _, price := range []*provider.Price{nil, {}} {
		c := config(serve(t, greedy).URL, NewBudget("attempt", Limit{Tokens: 4000}, Spend{}))
		c.Provider.Price = price
		r := New(c)
		for range 6 {
			post(t.Context(), r, chatPath, hello)
		}
		s, unpriced := r.Spend(), price == nil
		if errors.Is(r.Err(), ErrCap) != unpriced || s.Unpriced != unpriced || (s.Usage.Total() <= 4000) != unpriced {
			t.Errorf("price %v: spend %+v, err %v", price, s, r.Err())
		}
	}
}

func TestAttemptsNeverOverspendTheirTask(t *testing.T) {
	url, task := serve(t, greedy).URL, NewBudget("task", Limit{Cost: 200_000}, Spend{})
	var spent atomic.Int64
	var attempts sync.WaitGroup
	for range 32 {
		attempts.Go(func() {
			r := New(config(url, NewBudget("attempt", Limit{Cost: 25_000}, Spend{}), task))
			for r.Err() == nil {
				post(t.Context(), r, chatPath, hello)
			}
			spent.Add(int64(r.Spend().Cost))
		})
	}
	attempts.Wait()
	if got := spent.Load(); got > 200_000 || got < 195_000 || task.held != (Limit{}) {
		t.Errorf("spent %d of 200000, with %+v still held", got, task.held)
	}
}

func TestRequestWaitsForRoomThatOthersHold(t *testing.T) {
	server := serve(t, scripted.Steps(scripted.Step{Say: "Hi", Delay: time.Millisecond, Usage: provider.Usage{Input: 1, Output: 1}}))
	task := NewBudget("task", Limit{Cost: 15_000}, Spend{}) // one worst case at a time
	var attempts sync.WaitGroup
	for range 16 {
		attempts.Go(func() { post(t.Context(), New(config(server.URL, task)), chatPath, hello) })
	}
	attempts.Wait()
	unclamped := 0
	for _, r := range server.Requests() {
		unclamped += r.MaxOutput / 1000
	}
	if unclamped != 16 {
		t.Errorf("%d of 16 requests were sent with their whole output limit", unclamped)
	}
}

func TestSixtyFourWorkersFitTheDefaultCaps(t *testing.T) {
	flash, task := provider.DeepSeek().Model("deepseek-flash"), NewBudget("task", Limit{Cost: 5 * money.Dollar}, Spend{})
	for i := range 64 {
		want := provider.Usage{Input: 120_000, Output: int64(DefaultOutput(provider.High))}
		if held, wait, err := tryReserve([]*Budget{task}, demand{price: flash.Price, usage: want}); held.worst.Usage != want || wait != nil {
			t.Fatalf("worker %d: reserved %+v, %v", i, held.worst, err)
		}
	}
}

func TestCountedPrefixIsReservedAtItsCount(t *testing.T) {
	conversation := func(first, more string) string {
		return fmt.Sprintf(`{"messages":[{"role":"user","content":%q}%s]}`, strings.Repeat(first, 40_000), more)
	}
	r := New(config(serve(t, scripted.Steps()).URL))
	post(t.Context(), r, chatPath, conversation("a", ""))
	for first, counted := range map[string]bool{"a": true, "b": false} {
		c, err := wire.Route{Wire: wire.Chat, Path: wire.Chat.Path}.Vet([]byte(conversation(first, `,{"role":"user","content":"more"}`)))
		if err != nil {
			t.Fatal(err)
		}
		if got := r.worstCase(&call{Call: c}).Input; got < 10_000 || (got < 12_000) != counted {
			t.Errorf("%s: reserved %d tokens of input", first, got)
		}
	}
}
