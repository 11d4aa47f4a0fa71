package board

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"git-dst/flows/task/plan"
)

const staged = `
title = "Greetings"
approval = true

[[deliverables]]
id = "english"
brief = "Greet in English"
scope = ["wrong.txt"]

[[deliverables]]
id = "loud"
brief = "Shout the greeting\n$ tr a-z A-Z <en.txt >loud.txt"
scope = ["loud.txt"]
checks = ["grep -q HELLO loud.txt"]
`

func TestFromStagedPlanToCommit(t *testing.T) {
	t.Parallel()
	u := newProject(t)
	p := u.open()
	p.sees("#open", "Nothing is open")
	id := u.register(staged)
	p.sees(".row", "Confirm the plan")
	p.click(".row")

	p.fill("h1 input", "Two greetings")
	p.fill("#staged-english [name=title]", "Greet politely")
	p.fill("#staged-english [name=brief]", pause+kb.Enter+"$ echo hello >en.txt"+kb.Enter+"@say Greeted.")
	p.fill("#staged-english [name=scope]", "en.txt")
	p.choose("#staged-english [name=role]", "worker")
	p.choose("#staged-english [name=model]", "deepseek-v4-pro")
	p.choose("#staged-english [name=effort]", "max")
	p.choose("#staged-loud [name=needs]", "english")
	p.count(".edge", 1)
	equal(t, "the title before saving", u.Recorded(id).Title, "Greetings")
	p.click("[name=save]")
	p.count("[name=approve]", 1)

	saved := u.Recorded(id)
	english := saved.Get("english").Plan
	equal(t, "the saved plan", fmt.Sprint(saved.Title, english.Scope, english.Role, " ", english.Model, " ", english.Effort, saved.Get("loud").Plan.Needs),
		"Two greetings[en.txt]worker deepseek-v4-pro max[english]")
	equal(t, "the saved brief", english.Brief, "Greet politely\n"+pause+"\n$ echo hello >en.txt\n@say Greeted.")
	u.expect(id, "planned planned", "")
	equal(t, "requests before confirming", len(u.Provider.Requests()), 0)

	p.click("[name=approve]")
	p.confirm()
	p.sees(".node[name=english]", "running")
	p.sees(".node[name=loud]", "waiting")
	p.click(".node[name=english]")
	p.sees(".transcript .answer", "catching-breath")
	u.expect(id, "running waiting", "")
	first := u.Provider.Requests()[0]
	equal(t, "what the provider was asked for", first.Model+" "+first.Effort, "deepseek-v4-pro max")

	p.click("#tab-transcript")
	u.release()
	p.sees(".transcript .say", "Greeted.")
	p.sees(".node[name=loud]", "ready")
	u.expect(id, "ready ready", "")
	p.click("#tab-changes")
	p.sees(".file ins", "hello")
	p.click("#tab-routing")
	p.sees(".reason", "explicit_executor")
	p.click(".deliverable [name=accept]")
	p.confirm()
	u.expect(id, "accepted ready", "?? en.txt")
	u.CommitAll()

	p.click(".node[name=loud]")
	p.sees(".file ins", "HELLO")
	p.click("#tab-checks")
	p.sees(".items li", "grep -q HELLO loud.txt")
	p.click(".title [name=accept]")
	p.click("dialog [name=commit]")
	p.fill("dialog [name=message]", "Shout")
	p.confirm()
	u.expect(id, "accepted accepted", "")
	equal(t, "the commit", u.Run("git", "show", "--format=%s", "--name-only")+" "+u.Run("git", "show", "HEAD:loud.txt"), "Shout\n\nloud.txt HELLO")
	p.click(".back")
	p.sees("#closed .row", "2 accepted")
}

func TestRefusedEditsAreKept(t *testing.T) {
	t.Parallel()
	u := newProject(t)
	u.Run("dst", "config", "set", "access", "read-only")
	id := u.register(staged)
	p := u.open()
	p.visit("/plan/" + id)

	p.fill("#staged-english [name=scope]", "../outside")
	p.click("[name=save]")
	p.sees(".footer .alert", "english.scope")
	p.fill("#staged-english [name=scope]", "mine.txt")
	p.click("[name=add]")
	p.fill("dialog [name=id]", "notes")
	p.confirm()
	p.fill("#staged-notes [name=title]", "Take notes")

	u.register(strings.Replace(staged, "Greet in English", "Greet in British English", 1), "--task", id)
	p.sees(".footer", "changed elsewhere")
	p.click("[name=save]")
	p.sees(".footer .alert", "has changed since revision")
	equal(t, "the scope after a stale edit", u.Recorded(id).Get("english").Plan.Scope[0], "wrong.txt")
	p.do(chromedp.Reload())
	p.sees("#staged-english [name=scope]", "mine.txt")

	p.click("[name=rebase]")
	p.sees("#staged-english [name=title]", "British")
	p.click("[name=save]")
	p.count("[name=approve]", 1)
	merged := u.Recorded(id)
	english := merged.Get("english").Plan
	equal(t, "both edits", fmt.Sprint(english.Brief, english.Scope, merged.Get("notes").Plan.Brief), "Greet in British English[mine.txt]Take notes")

	// The board cannot give the access that this plan needs.
	p.sees("main > .alert", "git dst approve -w "+id)
	p.click("[name=approve]")
	p.click("dialog [type=submit]")
	p.sees("dialog .alert", "read-only")
	p.press(kb.Escape)
	u.expect(id, "planned planned planned", "")

	p.click("[name=discard]")
	p.confirm()
	p.sees(".title", "3 cancelled")
	u.expect(id, "cancelled cancelled cancelled", "")
	equal(t, "requests", len(u.Provider.Requests()), 0)
}

func TestATeamFromGoalToFindings(t *testing.T) {
	t.Parallel()
	report := func(document []byte) string { return "\n@say ```json\n@say " + string(document) + "\n@say ```" }
	verdict := `{"verdict": "revise", "findings": [{"deliverable": "greet", "severity": "high", "file": "en.txt", "line": 1, "problem": "Too curt"}]}`
	proposed, _ := json.Marshal(plan.Plan{Deliverables: []plan.Deliverable{
		{ID: "greet", Brief: "Greet\n$ echo hi >en.txt", Scope: plan.List{"en.txt"}},
		{ID: "judge", Brief: "Judge it" + report([]byte(verdict)), Role: "reviewer", Needs: plan.List{"greet"}},
	}})
	u := newProject(t)
	p := u.open()
	u.Run("dst", "team", "Be polite"+report(proposed))
	p.sees(".row", "Confirm the plan")
	p.click(".row")
	p.fill("#staged-greet [name=title]", "Greet briefly")
	p.click("[name=save]")
	p.click("[name=approve]")
	p.confirm()
	p.sees(".node[name=judge]", "unsatisfied")
	p.sees(".title .badge", "Needs your feedback · greet")
	p.click(".node[name=judge]")
	p.sees(".items li", "en.txt:1")
	p.click(".solid[name=advised-rework]")
	p.sees("dialog h2", "/greet back")
	p.sees("dialog .items li", "Too curt")
	p.click("dialog [type=button]")
	p.click(".node[name=greet]")
	p.sees(".findings", "Too curt")
	p.click(".deliverable [name=accept]")
	p.sees("dialog", "a reviewer objects")
	p.click("dialog [type=submit]")
	p.sees("dialog .alert", "tick what you allow")
	u.expect("", "accepted ready ready", "")
}

func TestNamingAModelStagesAPlan(t *testing.T) {
	t.Parallel()
	u := newProject(t)
	id := u.register("[[deliverables]]\nbrief = 'Look around'\nmodel = 'no-such-model'")
	equal(t, "staged", u.Recorded(id).Staged(), true)
	u.Dst(78, `no model "no-such-model"`, "approve", id)
	equal(t, "requests", len(u.Provider.Requests()), 0)
}
