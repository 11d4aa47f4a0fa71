package board

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"git-dst/flows/fault/next"
)

// refusal submits the open dialog, and waits for a refusal that has some text. No part of it may speak of a command or a flag.
func (p page) refusal(text string) {
	p.t.Helper()
	p.click("dialog [type=submit]")
	p.sees("dialog .alert", text)
	if all := eval[string](p, "document.querySelector('dialog').innerText"); strings.Contains(all, "--") || strings.Contains(all, "git dst") {
		p.t.Errorf("the dialog speaks of the command line:\n%s", all)
	}
}

func TestARefusalOffersItsOverrides(t *testing.T) {
	t.Parallel()
	for _, words := range []struct{ language, look, tick, markers, untick string }{
		{"en", "Look at", "tick what you allow", "Write conflict markers", "untick the commit"},
		{"zh-CN", "查看", "勾选你允许的内容", "写入冲突标记", "取消勾选"},
	} {
		t.Run(words.language, func(t *testing.T) {
			t.Parallel()
			u := newProject(t)
			guarded := u.run("Automate\n$ mkdir -p .github/workflows; echo on: push | tee .github/workflows/a.yml >'.github/workflows/b c.yml'")
			conflicting := u.run("--scope", "README", "Greet\n$ echo hi >README")
			u.Write("README", "my own greeting\n")
			u.Sh("mkdir elsewhere")
			url, _ := serve(u.In(filepath.Join(u.Dir, "elsewhere"))) // advice names files from there
			p := browse(t, url)
			p.until("import('/assets/js/i18n.js').then(m => m.setLanguage(%q) ?? true)", words.language)

			p.visit("/task/" + guarded)
			p.click(".deliverable [name=accept]")
			p.refusal("does not name exactly")
			p.sees("dialog .advice a", words.look)
			p.sees("dialog .advice", words.tick)
			p.click("dialog [name$='/a.yml']")
			p.click("dialog [type=submit]")
			p.until("(e => e?.innerText.includes('b c.yml') && !e.innerText.includes('a.yml'))(document.querySelector('dialog .alert'))")
			u.expect(guarded, "ready", "M README")
			p.click("dialog [name$='/b c.yml']")
			p.confirm()
			u.Sh("test -s .github/workflows/a.yml -a -s '.github/workflows/b c.yml' && git add .github && git commit -qm Automate")

			p.visit("/task/" + conflicting)
			p.sees("h1", "Greet")
			p.click(".deliverable [name=accept]")
			p.click("dialog [name=commit]")
			p.count("dialog [name=conflicts]", 0)
			p.refusal("conflicts with")
			p.sees("dialog .check", words.markers)
			p.click("dialog [name=conflicts]")
			p.count("dialog [name=commit]", 0)
			p.confirm()
			u.Sh("grep -q '^<<<<<<<' README && git checkout -q HEAD README")

			u.Write("notes", "one\n")
			onEdits := u.run("--dirty", "--scope", "notes", "Count\n$ echo two >>notes")
			p.visit("/task/" + onEdits)
			p.sees("h1", "Count")
			p.click(".deliverable [name=accept]")
			p.click("dialog [name=commit]")
			p.refusal(words.untick)
			p.click("dialog [name=commit]")
			p.confirm()
			u.expect(onEdits, "accepted", "?? notes")
		})
	}
}

func TestAdviceIsAButtonOrElseACommand(t *testing.T) {
	t.Parallel()
	u := newProject(t)
	id := u.register(`deliverables = [
		{id = "first", scope = "a", brief = "One\n$ echo a >a"},
		{id = "second", scope = "b", needs = "first", brief = "Two\n$ echo b >b"},
	]`)
	u.Run("dst", "config", "set", "access", "read-only")
	p := u.open()
	p.visit("/task/" + id)

	// The board grants no access.
	p.click(".title [name=launch]")
	p.sees(".notice .command code", "git dst config set --project access full-access")
	p.click(".notice [name=copy]")
	p.sees(".notice [name=copy]", "Copied")
	u.Run("dst", "run", "-w", "--task", id)

	p.click(".node[name=second]")
	p.click(".deliverable [name=accept]")
	p.refusal("builds on first")
	p.click("dialog [name=advised-accept]")
	p.sees("dialog .mono", "first, second")
	p.confirm()
	u.expect(id, "accepted accepted", "?? a\n?? b")

	// The page spells a command as the command line does.
	action := next.Accept.On(id).With(next.Write, next.Commit).Set(next.Allow, "a $b.sh").Given("*.go", "x").Asking(next.Feedback)
	data, err := json.Marshal(action)
	u.Must(err)
	equal(t, "the command", eval[string](p, fmt.Sprintf("import('/assets/js/advice.js').then(m => m.commandLine(%s))", data)), action.Command())
}
