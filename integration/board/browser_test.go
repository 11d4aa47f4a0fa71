package board

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"git-dst/integration/harness"
)

// patience is how long a step may take on a busy machine.
const patience = 45 * time.Second

// page is a tab. Any script error or breach of the content security policy in it fails its test.
type page struct {
	t   testing.TB
	ctx context.Context
}

// browse opens url in a browser of its own, which can resolve no name and so reaches only loopback.
func browse(t testing.TB, url string) page {
	t.Helper()
	chromium := harness.Need(t, "chromium")
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.DisableGPU, chromedp.StartTimeout(patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("accept-lang", "en-US"))
	ctx, closeBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	console := chromedp.Console(ctx)
	var listening sync.WaitGroup
	listening.Go(func() {
		for m, err := range console {
			// A refusal that a test provokes is logged as a network error.
			if err == nil && m.Source != "network" && (m.Type == chromedp.ConsoleException || m.Type == "error") {
				t.Errorf("in the page: %s", m)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		closeBrowser()
		listening.Wait()
	})
	p := page{t, ctx}
	p.do(chromedp.EmulateViewport(1280, 900), chromedp.Navigate(url))
	return p
}

func (p page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

// eval returns the value of a JavaScript expression.
func eval[T any](p page, expression string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// until waits for a JavaScript expression, which may be a promise, to hold.
func (p page) until(format string, args ...any) {
	p.t.Helper()
	condition := fmt.Sprintf(format, args...)
	for deadline := time.Now().Add(patience); !eval[bool](p, "Promise.resolve("+condition+").then(Boolean)"); time.Sleep(15 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("never true: %s\nThe page says:\n%s", condition, eval[string](p, "document.body.innerText"))
		}
	}
}

// sees waits for an element that matches selector to show, or hold, text.
func (p page) sees(selector, text string) {
	p.t.Helper()
	p.until("[...document.querySelectorAll(%q)].some(e => (e.innerText + (e.value ?? '')).includes(%q))", selector, text)
}

// count waits for n elements to match selector.
func (p page) count(selector string, n int) {
	p.t.Helper()
	p.until("document.querySelectorAll(%q).length === %d", selector, n)
}

// click clicks with the mouse, once nothing covers the element.
func (p page) click(selector string) {
	p.t.Helper()
	p.until(`(e => {
		if (!e) return false;
		e.scrollIntoView({block: 'center'});
		const box = e.getBoundingClientRect();
		window.middle = [box.x + box.width / 2, box.y + box.height / 2];
		return e.contains(document.elementFromPoint(...middle));
	})(document.querySelector(%q))`, selector)
	at := eval[[2]float64](p, "middle")
	p.do(chromedp.MouseClickXY(at[0], at[1]))
	// The page redraws on a timer, which may move what is clicked next. Timers run in order.
	p.until("new Promise(done => setTimeout(done, 0, true))")
}

// fill types text in place of a field's value.
func (p page) fill(selector, text string) {
	p.t.Helper()
	p.until("document.querySelector(%q)", selector)
	eval[bool](p, fmt.Sprintf("(e => (e.focus(), e.select(), true))(document.querySelector(%q))", selector))
	p.press(text)
}

// choose picks an option of a menu, whose list a headless browser does not show.
func (p page) choose(selector, value string) {
	p.t.Helper()
	p.until("(e => e && (e.value = %q) === e.value && e.dispatchEvent(new Event('change')))(document.querySelector(%q))", value, selector)
}

func (p page) press(keys string) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys))
}

// visit goes to one of the board's addresses.
func (p page) visit(address string) {
	p.t.Helper()
	eval[string](p, fmt.Sprintf("location.hash = %q", address))
}

// confirm submits the open dialog, and waits for it to close.
func (p page) confirm() {
	p.t.Helper()
	p.click("dialog [type=submit]")
	p.count("dialog", 0)
}
