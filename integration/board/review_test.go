package board

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestHostileTextStaysText(t *testing.T) {
	t.Parallel()
	const markup = `<img src=x onerror=window.hit=1><script>window.hit=1</script><a href=javascript:hit=1>x</a>`
	const name = `<img src=x onerror=window.hit=1>`
	u := newProject(t)
	id := u.run("--check", "echo '"+markup+"'", markup+"\n$ echo '"+markup+"' | tee '"+name+"'\n@say "+markup+" \u202egnp.exe \x1b[31m")
	p := u.open()
	inert := func(selector, text string) {
		t.Helper()
		p.sees(selector, text)
		p.count("main :is(img, script, [href^=javascript])", 0)
		equal(t, "a script ran", eval[bool](p, "'hit' in window"), false)
	}
	inert(".row b", markup)
	p.visit("/task/" + id)
	inert(".file .name", name)
	inert(".file ins", markup)
	for _, tab := range []string{"checks", "transcript", "brief", "report"} {
		p.click("#tab-" + tab)
		inert("[aria-labelledby=tab-"+tab+"]", markup)
	}
	p.sees(".panel", `\u202egnp.exe \u001b[31m`)
	equal(t, "the cookie, to a script", eval[string](p, "document.cookie + location.search"), "")
}

// tabTo presses Tab until the focus is on what matches selector.
func (p page) tabTo(selector string) {
	p.t.Helper()
	p.until("document.querySelector(%q)", selector)
	for range 40 {
		if eval[bool](p, "document.activeElement.matches('"+selector+"')") {
			return
		}
		p.press(kb.Tab)
	}
	p.t.Fatalf("Tab never reaches %s", selector)
}

func TestVerdictsByKeyboardAlone(t *testing.T) {
	t.Parallel()
	u := newProject(t)
	id := u.run("--scope", "a.txt", "--check", "grep -q good a.txt || { echo not good; false; }", "Write a\n$ echo bad >a.txt; echo hello there >README")
	p := u.open()
	enter := func(selector string) {
		t.Helper()
		p.tabTo(selector)
		p.press(kb.Enter)
	}
	enter(".row")
	p.sees(".file.stray .name", "README")
	p.sees(".file.stray ins mark", "there")
	p.count(".file.stray", 1)
	p.tabTo("#tab-changes")
	p.press(kb.ArrowRight + kb.ArrowRight)
	p.sees(".output", "not good")

	enter("[name=rework]")
	p.tabTo("dialog textarea")
	p.press("$ echo good >a.txt")
	enter("dialog [type=submit]")
	p.sees(".deliverable .facts", "checks passed")
	equal(t, "the feedback", u.Recorded(id).Deliverables[0].Verdicts[0].Reason, "$ echo good >a.txt")

	// A verdict is on the attempt that was on show when it was begun.
	enter("[name=reject]")
	p.count("dialog", 1)
	u.Run("dst", "rework", id, "$ echo very good >a.txt")
	enter("dialog [type=submit]")
	p.sees("dialog .alert", "newer attempt")
	for _, language := range []struct{ tag, start string }{{"zh-CN", "与任务"}, {"en", id}} {
		p.until("import('/assets/js/i18n.js').then(m => m.setLanguage(%q) ?? true)", language.tag)
		p.until("document.querySelector('dialog .alert').innerText.startsWith(%q)", language.start)
	}
	p.press(kb.Escape)
	p.count("dialog", 0)
	u.expect(id, "ready", "")

	p.sees(".file ins", "very good")
	enter("[name=accept]")
	enter("dialog [type=submit]")
	p.sees("dialog .alert", "outside its scope")
	u.expect(id, "ready", "")
	p.tabTo("[name=out_of_scope]")
	p.press(" ")
	enter("dialog [type=submit]")
	p.count("dialog", 0)
	u.expect(id, "accepted", "M README\n?? a.txt")

	other := u.run("--scope", "b.txt", "Write b\n$ echo b >b.txt")
	enter(".back")
	enter("#open .row")
	enter("[name=reject]")
	enter("dialog [type=submit]")
	p.sees(".deliverable h2", "rejected")
	u.expect(other, "rejected", "M README\n?? a.txt")
}

func TestWorkIsPushedAndOutlivesTheBoard(t *testing.T) {
	t.Parallel()
	u := newProject(t)
	url, stop := serve(u.User)
	p := browse(t, url)
	p.sees("#open", "Nothing is open")

	worker := u.Start(u.Command("dst", "run", "--scope", "a.txt", "Write a\n$ echo a >a.txt\n"+pause))
	p.click(".row")
	p.sees(".transcript .answer", "catching-breath")
	id := string(u.Recorded("").ID)

	// While nothing happens, the page asks nothing.
	p.until(`new Promise(done => {
		const requests = () => performance.getEntriesByType('resource').length, before = requests();
		setTimeout(() => done(requests() === before), 2100);
	})`)

	// A supervisor that is killed writes nothing, and the board finds out.
	_ = worker.Process.Kill()
	_ = worker.Wait()
	p.sees(".deliverable .alert", "supervisor died")
	p.click("[name=rework]")
	p.fill("dialog textarea", pause)
	p.confirm()
	p.sees(".transcript .remark", pause)
	p.click("[name=halt]")
	p.sees(".deliverable h2", "halted")
	u.expect(id, "halted", "")
	p.click("[name=resume]")
	p.sees(".deliverable h2", "running")

	stop()
	p.sees(".lost", "does not answer")
	u.release()
	u.Run("dst", "wait", id)
	u.expect(id, "ready", "")

	url, _ = serve(u.User)
	p.do(chromedp.Navigate(url))
	p.click(".row")
	p.sees(".file", "a.txt")
	p.click("#tab-attempts")
	p.sees(".items", "Attempt 3")

	// Without the token, another run's cookie is worth nothing.
	url, _ = serve(u.User)
	bare, _, _ := strings.Cut(url, "?")
	p.do(chromedp.Navigate(bare))
	p.sees("body", "not signed in")
}

func TestIgnoredFilesAreNamedAndCanBeTaken(t *testing.T) {
	t.Parallel()
	u := newProject(t)
	u.Write(".git/info/exclude", "*.log")
	id := u.run("Write\n$ echo 1 | tee a.txt >a.log")
	p := u.open()
	p.visit("/task/" + id)
	p.sees(".deliverable .alert", "Git ignores them: a.log")
	p.click(".deliverable [name=accept]")
	p.click("dialog [name=ignored]")
	p.confirm()
	u.Sh("test -s a.log")
}
