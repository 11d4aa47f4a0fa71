package release

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"git-dst/flows/fault"
)

// longestWait is how long we wait for an answer, or for a rate limit to lift.
const longestWait = 90 * time.Second

// transport gives the token to the API's own address alone, and waits out rate limits and brief outages.
type transport struct {
	next  http.RoundTripper
	api   *url.URL
	token string
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if t.token != "" && req.URL.Scheme == t.api.Scheme && req.URL.Host == t.api.Host {
		req = req.Clone(req.Context())
		req.Header.Set("Authorization", "Bearer "+t.token)
	}
	const attempts = 4
	for attempt := 1; ; attempt++ {
		resp, err := t.next.RoundTrip(req)
		if err != nil {
			return nil, err
		}
		wait, limited := rateLimit(resp)
		if !limited && (resp.StatusCode < http.StatusInternalServerError || attempt == attempts) {
			// Told that this was the last request allowed, go-github would fail the next instead of sending it.
			resp.Header.Del("X-Ratelimit-Reset")
			return resp, nil
		}
		resp.Body.Close()
		if limited && (wait > longestWait || attempt == attempts) {
			return nil, fault.NoCapacity.Errorf("GitHub's rate limit lifts in %s.\nTry again then, or set GITHUB_TOKEN for a higher limit", wait.Round(time.Second))
		}
		select {
		case <-time.After(max(wait, 100*time.Millisecond<<attempt)):
		case <-req.Context().Done():
			return nil, context.Cause(req.Context())
		}
	}
}

// rateLimit reports whether a request was refused for its rate, and for how long.
func rateLimit(resp *http.Response) (time.Duration, bool) {
	if resp.StatusCode != http.StatusForbidden && resp.StatusCode != http.StatusTooManyRequests {
		return 0, false
	}
	if seconds, err := strconv.ParseInt(resp.Header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if reset, err := strconv.ParseInt(resp.Header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && resp.Header.Get("X-Ratelimit-Remaining") == "0" {
		return time.Until(time.Unix(reset, 0)), true
	}
	return time.Minute, resp.StatusCode == http.StatusTooManyRequests // as GitHub advises when it names no time
}
