package board

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"git-dst/integration/harness"
)

// BenchmarkFirstPage compares ten closed tasks with 10,000, turn by turn: until a
// browser shows the first page, and until the server has given its data. It fails
// if either takes more than twice as long.
func BenchmarkFirstPage(b *testing.B) {
	var urls [2]string
	for i, n := range []int{10, 10_000} {
		u := newProject(b)
		u.closeTask()
		u.RepeatLatestTask(n - 1)
		u.Run("dst", "gc")
		urls[i], _ = serve(u.User)
	}
	b.Run("browser", func(b *testing.B) {
		p := browse(b, urls[0])
		compare(b, urls, func(url string) {
			p.do(chromedp.Navigate(url))
			p.count("#open, #closed .row", 11)
		})
	})
	b.Run("server", func(b *testing.B) {
		jar, _ := cookiejar.New(nil)
		client := &http.Client{Jar: jar}
		compare(b, urls, func(url string) {
			root, _, _ := strings.Cut(url, "?")
			for _, url := range []string{url, root + "api/open", root + "api/closed"} {
				response, err := client.Get(url)
				if err != nil {
					b.Fatal(err)
				}
				_, _ = io.Copy(io.Discard, response.Body)
				response.Body.Close()
				equal(b, url, response.StatusCode, http.StatusOK)
			}
		})
	})
}

func compare(b *testing.B, urls [2]string, load func(url string)) {
	const turns = 7 // in each iteration, so that even one gives a median
	var took [2][]float64
	for b.Loop() {
		for turn := range 2 * turns {
			start := time.Now()
			load(urls[turn%2])
			took[turn%2] = append(took[turn%2], time.Since(start).Seconds()*1000)
		}
	}
	few, many := harness.Median(took[0]), harness.Median(took[1])
	b.ReportMetric(0, "ns/op")
	harness.Goal(b, strings.TrimPrefix(b.Name(), "Benchmark"), fmt.Sprintf("%.1f ms with 10,000 closed tasks, %.2f x ten (%.1f ms)", many, many/few, few), "2 x", many <= 2*few)
}
