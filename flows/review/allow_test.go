package review_test

import (
	"testing"

	"git-dst/flows/fault"
	"git-dst/flows/review"
	"git-dst/flows/task/plan"
	"git-dst/flows/task/tasktest"
)

const testingHook = "printf '#!/bin/sh\\nfalse && pytest\\nexit 0\\n' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit; echo '*.log' >.gitignore"

func committing(allow ...string) review.Options { return review.Options{Commit: true, Allow: allow} }

func TestADirectoryNamesTheCodeThatAHookTests(t *testing.T) {
	p := tasktest.New(t, testingHook)
	one := p.Ready(result{Wrote: files{"src/a.py": "a\n", "src/deep/b.py": "b\n"}})
	refuses(p, one, committing(), fault.Unverified, "'git dst accept --commit --allow src ID/main'")
	refuses(p, one, committing("src/deep"), fault.Unverified, "--allow src/deep --allow src/a.py ID/main'")
	equal(t, "the overrides", mustAccept(p, one, committing("src")).Landed[0].Verdict.Overrides, []string{"allow src/a.py", "allow src/deep/b.py"})

	spread := p.Ready(result{Wrote: files{"src/c.py": "c\n", "srcs/d.py": "d\n"}})
	refuses(p, spread, committing(), fault.Unverified, "--allow . ID/main'")
	refuses(p.In("src"), spread, committing(), fault.Unverified, "--allow .. ID/main'")
	mustAccept(p, spread, committing("."))
}

func TestADirectoryNamesWhatAnEarlierResultLeftUncommitted(t *testing.T) {
	p := tasktest.New(t, testingHook)
	mustAccept(p, p.Ready(result{Wrote: files{"src/a.py": "a\n", "src/b.py": "b\n"}}), review.Options{})
	later := p.Plan(plan.Deliverable{ID: plan.Main, Scope: plan.List{"notes"}})
	p.Finish(later, plan.Main, result{Wrote: files{"notes": "notes\n"}})
	refuses(p, later, committing(), fault.Unverified, "src/a.py, which ", "--commit --allow src ID/main'")
	mustAccept(p, later, committing("src"))
}

func TestADirectoryLiftsNoOtherGuard(t *testing.T) {
	p := tasktest.New(t, testingHook+"; mkdir src; echo é >src/text.py")
	for reason, wrote := range map[string]files{
		"runs on the host by itself":     {"src/.envrc": "a\n"},
		"is a link that leaves the tree": {"src/a.py": "-> /etc/passwd"},
		"is no longer UTF-8":             {"src/text.py": "\xe9\n"},
		"wrote outside its scope":        {"other/a.py": "a\n"},
	} {
		one := p.Plan(plan.Deliverable{ID: plan.Main, Scope: plan.List{"src"}})
		p.Finish(one, plan.Main, result{Wrote: wrote})
		refuses(p, one, committing("."), fault.Unverified, reason)
	}
}

func TestNoDirectoryIsAdvisedThatWouldTakeIgnoredFiles(t *testing.T) {
	p := tasktest.New(t, testingHook)
	one := p.Ready(result{Wrote: files{"src/a.py": "a\n", "src/b.py": "b\n"}, Ignored: files{"src/debug.log": "log\n"}})
	refuses(p, one, committing(), fault.Unverified, "--allow src/a.py --allow src/b.py ID/main'")
}

func TestAScriptMayAllowAFileThatThisResultLeavesAlone(t *testing.T) {
	p := tasktest.New(t, "touch Makefile")
	mustAccept(p, p.Ready(result{Wrote: files{"plain": "plain\n"}}), review.Options{Allow: []string{"Makefile"}})
	equal(t, "the file", p.Read("plain"), "plain\n")
}

func TestAnAllowThatMissesTheIgnoredFilesIsRefused(t *testing.T) {
	p := tasktest.New(t, "echo '*.log' >.gitignore; mkdir sub; touch sub/unchanged")
	one := p.Ready(result{Wrote: files{"plain": "plain\n"}, Ignored: files{"a.log": "a\n"}})
	for _, typed := range []string{"a.lgo", "sub/unchanged", "sub"} {
		refuses(p, one, review.Options{Allow: []string{"plain", typed}}, fault.BadInput, typed+" is allowed, but", "'git dst show ID/main'")
	}
	refuses(p.In("sub"), one, review.Options{Allow: []string{"sub/a.log"}}, fault.BadInput, "'git dst accept --allow ../a.log ID/main'")
	refuses(p.In("sub"), one, review.Options{Allow: []string{"sub"}}, fault.BadInput, "'git dst accept --allow .. ID/main'")
	equal(t, "the overrides", mustAccept(p, one, review.Options{Allow: []string{"plain", "a.log"}}).Landed[0].Verdict.Overrides, nil)
}
