package scripted

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"git-dst/isolate/provider"
	"git-dst/isolate/wire"
)

// Server is a running scripted provider.
type Server struct {
	URL string // both its base_url and its anthropic_url

	script Script
	models []string
	http   http.Server

	mu       sync.Mutex
	requests []Request
}

// Start serves script on a free loopback port. Paths work with or without /v1.
// It lists DeepSeek's models, unless given others as "ID EFFORT...".
func Start(script Script, models ...string) (*Server, error) {
	if len(models) == 0 {
		models = []string{"deepseek-flash", "deepseek-v4-pro", "scripted"}
	}
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start the scripted provider: %w", err)
	}
	s := &Server{URL: "http://" + l.Addr().String(), script: script, models: models}
	s.http.Handler = http.HandlerFunc(s.serve)
	go func() { _ = s.http.Serve(l) }() // it ends with Close
	return s, nil
}

// Close stops the server.
func (s *Server) Close() { s.http.Close() }

// Requests returns the requests for a reply so far, in order of arrival.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) serve(w http.ResponseWriter, req *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	body, err := io.ReadAll(req.Body)
	if err != nil {
		return
	}
	r := Request{Body: body, Key: cmp.Or(req.Header.Get("X-Api-Key"), strings.TrimPrefix(req.Header.Get("Authorization"), "Bearer "))}
	path := strings.TrimPrefix(req.URL.Path, "/v1")
	route, ok := wire.RouteAt("/v1" + path)
	switch {
	case path == "/models":
		s.list(w)
		return
	case !ok || encoders[route.Wire] == nil:
		refuse(w, Step{Status: http.StatusNotFound})
		return
	case route.Free():
		fmt.Fprintf(w, `{"input_tokens":%d}`, tokens(len(body)))
		return
	}
	r.Wire = route.Wire
	err = r.parse()
	s.mu.Lock()
	s.requests = append(s.requests, r)
	id := len(s.requests)
	s.mu.Unlock()
	if err != nil {
		refuse(w, Step{Status: http.StatusBadRequest, Say: err.Error()})
		return
	}
	step := s.script(r)
	select {
	case <-time.After(step.Delay):
	case <-req.Context().Done():
		return
	}
	if step.Status != 0 {
		refuse(w, step)
		return
	}
	newReply(id, r, step).write(w)
}

func (s *Server) list(w io.Writer) {
	listed := make([]provider.Listing, len(s.models))
	for i, model := range s.models {
		words := strings.Fields(model)
		listed[i].ID, listed[i].Effort.Levels = words[0], words[1:]
	}
	_ = json.NewEncoder(w).Encode(map[string][]provider.Listing{"data": listed}) // the client may be gone
}

func refuse(w http.ResponseWriter, step Step) {
	reason := http.StatusText(step.Status)
	if step.Status == http.StatusPaymentRequired {
		reason = "Insufficient Balance"
	}
	w.Header().Set("Retry-After", strconv.Itoa(step.RetryAfter))
	w.WriteHeader(step.Status)
	fmt.Fprintf(w, `{"error":{"type":"scripted_error","message":%s}}`, quote(cmp.Or(step.Say, reason)))
}
