package release

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
)

// longestWait is how long we wait for an answer, or for a rate limit to lift.
const longestWait = 90 * time.Second

// transport gives the token to the API alone, and waits out rate limits and brief
// outages. It takes one request at a time, as GitHub asks.
type transport struct {
	next  http.RoundTripper
	api   *url.URL
	token string
	quiet time.Time // no request may go to the API before it
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	// An Enterprise server may keep its downloads on the same host.
	if req.URL.Scheme != t.api.Scheme || req.URL.Host != t.api.Host || !strings.HasPrefix(req.URL.Path, t.api.Path) {
		return t.next.RoundTrip(req)
	}
	if t.token != "" {
		req = req.Clone(req.Context())
		req.Header.Set("Authorization", "Bearer "+t.token)
	}
	const attempts = 4
	for attempt := 1; ; attempt++ {
		wait := time.Until(t.quiet)
		if wait > longestWait || attempt > attempts {
			return nil, fault.NoCapacity.Errorf("GitHub's rate limit lifts in %s", wait.Round(time.Second)).
				Next(next.Do("try again then, or set GITHUB_TOKEN for a higher limit"))
		}
		select {
		case <-time.After(wait):
		case <-req.Context().Done():
			return nil, context.Cause(req.Context())
		}
		resp, err := t.next.RoundTrip(req)
		if err != nil {
			return nil, err
		}
		wait, limited := rateLimit(resp, attempt)
		if !limited && (resp.StatusCode < http.StatusInternalServerError || attempt == attempts) {
			t.quiet = time.Now().Add(wait)
			resp.Header.Del("X-Ratelimit-Reset") // or go-github would fail the next request instead of letting it wait
			return resp, nil
		}
		resp.Body.Close()
		t.quiet = time.Now().Add(max(wait, 100*time.Millisecond<<attempt))
	}
}

// rateLimit returns how long GitHub asks us to send nothing, and whether it refused this request for that.
func rateLimit(resp *http.Response, attempt int) (wait time.Duration, limited bool) {
	refused := resp.StatusCode == http.StatusForbidden || resp.StatusCode == http.StatusTooManyRequests
	if seconds, err := strconv.ParseInt(resp.Header.Get("Retry-After"), 10, 32); err == nil && refused {
		return time.Duration(seconds) * time.Second, true
	}
	if reset, err := strconv.ParseInt(resp.Header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && resp.Header.Get("X-Ratelimit-Remaining") == "0" {
		return time.Until(time.Unix(reset, 0)), refused
	}
	if resp.StatusCode == http.StatusTooManyRequests || refused && mentions(resp, "rate limit") {
		return time.Minute << (attempt - 1), true // a secondary limit need name no time
	}
	return 0, false
}

// mentions reports whether a short reply has some words, and leaves it to be read again.
func mentions(resp *http.Response, words string) bool {
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 64<<10)) // the status says enough without it
	resp.Body.Close()
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return bytes.Contains(body, []byte(words))
}
