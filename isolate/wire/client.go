package wire

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"git-dst/isolate/provider"
)

// Client holds a streaming conversation with a relay.
type Client struct {
	RelayURL string
	Wire     provider.WireName // as Builtin takes it
	Model    provider.Model
	Do       func(*http.Request) (*http.Response, error)
	OnRetry  func(cause error) // optional
}

// Complete returns the model's next message, asking again a few times after
// an incomplete reply. Refusals are final: the relay has already waited out
// those that pass.
func (c Client) Complete(ctx context.Context, r Request) (Reply, error) {
	w, err := Builtin(c.Wire)
	if err != nil {
		return Reply{}, err
	}
	body, err := w.encode(r, c.Model)
	if err != nil {
		return Reply{}, fmt.Errorf("encode request: %w", err)
	}
	reply, err := c.send(ctx, w, body)
	for _, pause := range []time.Duration{0, 500 * time.Millisecond, 2 * time.Second} {
		if !errors.Is(err, errIncomplete) || ctx.Err() != nil {
			break
		}
		if c.OnRetry != nil {
			c.OnRetry(err)
		}
		select {
		case <-time.After(pause):
			reply, err = c.send(ctx, w, body)
		case <-ctx.Done():
		}
	}
	if err != nil && ctx.Err() != nil {
		return Reply{}, context.Cause(ctx)
	}
	return reply, err
}

func (c Client) send(ctx context.Context, w *Wire, body []byte) (Reply, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, provider.Endpoint(c.RelayURL, w.BasePath+w.Path), bytes.NewReader(body))
	if err != nil {
		return Reply{}, err
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := c.Do(req)
	if err != nil {
		return Reply{}, fmt.Errorf("%w: %w", errIncomplete, err)
	}
	defer resp.Body.Close()
	switch {
	case resp.StatusCode != http.StatusOK:
		return Reply{}, provider.ReadError(resp, "")
	case strings.Contains(resp.Header.Get("Content-Type"), "json"): // an error in place of the stream
		return Reply{}, lateError(provider.ErrorBody(resp))
	}
	return w.decode(resp.Body)
}
