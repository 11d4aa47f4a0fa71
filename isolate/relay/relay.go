// Package relay owns a worker's only way out of its sandbox. It adds the key,
// pins the host, path, model and effort, refuses provider-side tools, masks
// credentials, meters tokens and enforces spending caps. Nothing that a worker sends is trusted.
package relay

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"git-dst/isolate/provider"
	"git-dst/isolate/secret"
	"git-dst/isolate/wire"
)

// Where a worker finds the relay, inside its own network namespace. The port
// is below the ephemeral range and is no well-known program's.
const (
	Port = 19743
	URL  = "http://127.0.0.1:19743"
)

// What one worker can make the host hold in memory.
const (
	maxBody     = 16 << 20
	maxInFlight = 4
)

// Config says where a relay sends requests and who pays.
type Config struct {
	Provider provider.Provider
	Model    string
	Effort   provider.Effort
	Key      string
	Budgets  []*Budget
	Masker   *secret.Masker    // optional; without one, credentials are masked all the same
	Pacer    *Pacer            // optional
	OnSpend  func(delta Spend) // optional; called once a request, never concurrently
	// OnSend, if set, is told the most that a request can cost, and by failing keeps it from being sent.
	// What it returns is told what the request did cost.
	OnSend func(most Spend) (settled func(used Spend), err error)
	// OnRetry, if set, is told why the relay is about to wait and try again.
	OnRetry func(cause error, pause time.Duration)
}

// Relay is the http.Handler that serves one attempt.
type Relay struct {
	config   Config
	model    provider.Model
	pins     wire.Pins
	inFlight chan struct{}
	open     context.Context
	close    context.CancelFunc
	closing  sync.Once
	notify   sync.Mutex // orders calls of OnSpend

	mu    sync.Mutex
	spend Spend
	last  measured
	err   error
}

// New returns a relay for one attempt.
func New(c Config) *Relay {
	if c.Pacer == nil {
		c.Pacer = NewPacer("", c.Provider.Concurrency)
	}
	if c.Masker == nil {
		c.Masker = &secret.Masker{Key: secret.Key(rand.Text())}
	}
	r := &Relay{config: c, model: c.Provider.Model(c.Model), inFlight: make(chan struct{}, maxInFlight)}
	r.open, r.close = context.WithCancel(context.Background())
	r.pins = wire.Pins{Model: c.Model, MaxTokensField: c.Provider.MaxTokensField}
	r.pins.Effort, r.err = r.model.Level(c.Effort)
	return r
}

// Spend returns what has been charged so far. It is final after Close.
func (r *Relay) Spend() Spend {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.spend
}

// Err returns why the relay stopped serving, if it has: ErrCap, a
// *provider.StatusError that waiting did not or cannot cure, or a provider out
// of reach. It explains a worker's failure better than the worker can.
func (r *Relay) Err() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.err
}

// Close cancels the requests in flight and waits until they are charged. Close
// the worker's connections first.
func (r *Relay) Close() {
	r.closing.Do(func() {
		r.close()
		for range maxInFlight {
			r.inFlight <- struct{}{}
		}
	})
}

// stop makes err the answer to every later request, and returns it.
func (r *Relay) stop(err error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err == nil {
		r.err = err
	}
	return r.err
}

func (r *Relay) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	ctx, cancel := context.WithCancel(req.Context())
	defer cancel()
	defer context.AfterFunc(r.open, cancel)()
	select {
	case r.inFlight <- struct{}{}:
		defer func() { <-r.inFlight }()
	case <-ctx.Done():
		refuse(w, ctx.Err())
		return
	}
	call, err := r.admit(w, req)
	if err == nil {
		err = r.forward(ctx, w, call)
	}
	if err != nil {
		refuse(w, err)
	}
}

// call is a request that may be sent.
type call struct {
	*wire.Call
	header   http.Header // with the key
	admitted time.Time
}

// admit turns a worker's request into one that may be sent.
func (r *Relay) admit(w http.ResponseWriter, req *http.Request) (*call, error) {
	route, ok := wire.RouteAt(req.URL.Path)
	if !ok || req.Method != http.MethodPost {
		return nil, &provider.StatusError{Status: http.StatusNotFound, Reason: "the relay serves model requests only"}
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, req.Body, maxBody))
	if err != nil {
		return nil, &provider.StatusError{Status: http.StatusRequestEntityTooLarge, Reason: fmt.Sprintf("the relay takes at most %d MiB: %v", maxBody>>20, err)}
	}
	vetted, err := route.Vet(body)
	if err != nil {
		return nil, &provider.StatusError{Status: http.StatusBadRequest, Reason: "the relay allows no such request: " + err.Error()}
	}
	mask(vetted, r.config.Masker)
	return &call{vetted, route.Wire.Header(r.config.Key, req.Header), time.Now()}, nil
}

// refuse answers with an error body that clients of every wire can read.
func refuse(w http.ResponseWriter, err error) {
	type detail struct {
		Type    string `json:"type"`
		Message string `json:"message"`
	}
	refusal, ok := errors.AsType[*provider.StatusError](err)
	if !ok || refusal.Status < http.StatusBadRequest {
		// 400 is the one status that no runtime tries again.
		refusal = &provider.StatusError{Status: http.StatusBadRequest, Reason: err.Error()}
	}
	traceRefusal(refusal.Status, err)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Should-Retry", "false")
	w.WriteHeader(refusal.Status)
	_ = json.NewEncoder(w).Encode(struct { // the worker may be gone
		Type  string `json:"type"`
		Error detail `json:"error"`
	}{"error", detail{"invalid_request_error", refusal.Reason}})
}
