package faults_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"git-dst/flows/task"
	"git-dst/isolate/scripted"
	"git-dst/routing/money"
)

const toolCall = `data: {"choices":[{"delta":{"tool_calls":[{"index":0,"id":"c%d","type":"function",` +
	`"function":{"name":"shell","arguments":"{\"command\":\"echo %[1]d\"}"}}]},"finish_reason":"tool_calls"}]%s}` + "\n\n"

// billing returns a project with a cap of $1, whose provider bills each request for
// its whole output limit, at $10 a million tokens, and then answers with reply.
func billing(t *testing.T, reply func(w http.ResponseWriter, r *http.Request, n int64)) (project, *atomic.Int64) {
	var billed, requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			MaxTokens int64 `json:"max_tokens"`
		}
		body, _ := io.ReadAll(r.Body)
		if json.Unmarshal(body, &request) != nil {
			http.NotFound(w, r)
			return
		}
		billed.Add(10 * request.MaxTokens)
		w.Header().Set("Content-Type", "text/event-stream")
		reply(w, r, requests.Add(1))
	}))
	t.Cleanup(server.Close)
	p := newProject(t, scripted.FromBrief)
	p.Write("../home/.config/git-dst/config.toml", fmt.Sprintf(
		"provider = 'odd'\nmodel = 'm'\nmax_cost = 1.0\n[providers.odd]\nbase_url = %q\nprice = {output = 10.0}\ncontext = 200000\nmax_output = 40000\n", server.URL))
	return p, &billed
}

func (p project) heldTheCap(billed *atomic.Int64) {
	p.T.Helper()
	work, bill := p.Tasks()[0].Deliverables[0], money.Amount(billed.Load())
	if bill == 0 || bill > 1_000_000 || work.Spend.Cost < bill || work.State == task.Ready {
		p.T.Errorf("the bill is %s; the work is %s, at %s: %+v", bill, work.State, work.Spend, work.Failure)
	}
}

func TestAProviderMisbehaves(t *testing.T) {
	t.Parallel()
	for name, reply := range map[string]func(http.ResponseWriter, *http.Request, int64){
		"cut": func(w http.ResponseWriter, _ *http.Request, _ int64) {
			fmt.Fprint(w, `data: {"choices":[{"delta":{"content":"Hel`)
			_ = http.NewResponseController(w).Flush()
			panic(http.ErrAbortHandler)
		},
		"dropped": func(http.ResponseWriter, *http.Request, int64) { panic(http.ErrAbortHandler) },
		"garbage": func(w http.ResponseWriter, _ *http.Request, _ int64) { fmt.Fprint(w, "data: \x00\xff{]\n\n<html>") },
		"no usage": func(w http.ResponseWriter, _ *http.Request, n int64) {
			fmt.Fprintf(w, toolCall+"data: [DONE]\n\n", n, "")
		},
		"negative usage": func(w http.ResponseWriter, _ *http.Request, n int64) {
			fmt.Fprintf(w, toolCall+"data: [DONE]\n\n", n, `,"usage":{"prompt_tokens":10,"completion_tokens":-90000}`)
		},
		"empty usage": func(w http.ResponseWriter, _ *http.Request, n int64) {
			fmt.Fprintf(w, toolCall+"data: [DONE]\n\n", n, `,"usage":{}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, billed := billing(t, reply)
			p.fails([]string{"run", "Look"})
			p.heldTheCap(billed)
		})
	}
}

func TestAProviderHangs(t *testing.T) {
	t.Parallel()
	asked := make(chan struct{}, 1)
	p, billed := billing(t, func(_ http.ResponseWriter, r *http.Request, _ int64) {
		asked <- struct{}{}
		<-r.Context().Done()
	})
	run := p.Start(p.Command("dst", "run", "Look"))
	select {
	case <-asked:
	case <-time.After(time.Minute):
		t.Fatal("no request came")
	}
	p.Run("dst", "cancel")
	_ = run.Wait() // it was cancelled
	p.heldTheCap(billed)
}
