package release

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"git-dst/flows/fault"
)

type answer func(*http.Request) *http.Response

func (a answer) RoundTrip(req *http.Request) (*http.Response, error) { return a(req), nil }

func reply(status int, body string, headers ...string) *http.Response {
	resp := &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(body))}
	for pair := range slices.Chunk(headers, 2) {
		resp.Header.Set(pair[0], pair[1])
	}
	return resp
}

//nolint:bodyclose // they are in memory
func TestWaitsAsGitHubAsks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const secondary = `{"message":"You have exceeded a secondary rate limit"}`
		start := time.Now()
		replies := []*http.Response{
			reply(http.StatusOK, "", "X-Ratelimit-Remaining", "0", "X-Ratelimit-Reset", fmt.Sprint(start.Unix()+10)),
			reply(http.StatusForbidden, "Resource not accessible"),
			reply(http.StatusForbidden, secondary),
			reply(http.StatusForbidden, secondary),
		}
		var sent []float64
		api := &url.URL{Scheme: "https", Host: "example.com", Path: "/"}
		transport := &transport{api: api, next: answer(func(*http.Request) *http.Response {
			sent = append(sent, time.Since(start).Seconds())
			return replies[len(sent)-1]
		})}
		for _, want := range []string{"", "Resource not accessible"} {
			resp, err := transport.RoundTrip(&http.Request{URL: api})
			if err != nil {
				t.Fatal(err)
			}
			if body, _ := io.ReadAll(resp.Body); string(body) != want {
				t.Errorf("got %q, want %q", body, want)
			}
		}
		_, err := transport.RoundTrip(&http.Request{URL: api})
		if fault.KindOf(err) != fault.NoCapacity || !slices.Equal(sent, []float64{0, 10, 10, 70}) {
			t.Errorf("sent at %v seconds, then: %v", sent, err)
		}
	})
}
