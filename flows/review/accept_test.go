package review_test

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"git-dst/flows/fault"
	"git-dst/flows/review"
	"git-dst/flows/task"
	"git-dst/flows/task/plan"
	"git-dst/flows/task/tasktest"
	"git-dst/gitstate/ledger"
	"git-dst/isolate/sandbox"
	"git-dst/isolate/worker"
)

type (
	files  = tasktest.Files
	result = tasktest.Result
)

func TestMain(m *testing.M) {
	sandbox.Main(worker.Serve)
	os.Exit(m.Run())
}

func selection(t *task.Task, names ...string) task.Selection {
	return task.Selection{Task: t, Names: names}
}

func accept(p *tasktest.Project, t *task.Task, o review.Options, names ...string) (*review.Acceptance, error) {
	return review.Reviewer{Repo: p.Repo}.Accept(p.Context(), selection(t, names...), o)
}

func mustAccept(p *tasktest.Project, t *task.Task, o review.Options, names ...string) *review.Acceptance {
	p.Helper()
	done, err := accept(p, t, o, names...)
	p.Must(err)
	return done
}

// refuses checks that accepting fails with all of some words, in which ID stands for t's, and changes nothing.
func refuses(p *tasktest.Project, t *task.Task, o review.Options, kind fault.Kind, words ...string) {
	p.Helper()
	const snapshot = "git rev-parse HEAD; git status --porcelain --ignored; git diff HEAD"
	before, recorded := p.Sh(snapshot), p.Current(t)
	_, err := accept(p, t, o)
	says(p, t, err, kind, words...)
	if after := p.Sh(snapshot); after != before || !reflect.DeepEqual(p.Current(t), recorded) {
		p.Errorf("a refusal changed the task or the work tree, which was\n%s\nand is\n%s", before, after)
	}
}

func says(p *tasktest.Project, t *task.Task, err error, kind fault.Kind, words ...string) {
	p.Helper()
	if err == nil {
		p.Fatalf("it succeeded; want %q", words)
	}
	report := fault.ReportOf(err)
	message := strings.ReplaceAll(report.Message, string(t.ID), "ID")
	for _, want := range words {
		if report.Kind != kind || !strings.Contains(message, want) {
			p.Errorf("got %s: %s\nwant %s: %s", report.Kind, message, kind, want)
		}
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

const tenLines = "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n"

func TestACommitLeavesOutTheUsersEdits(t *testing.T) {
	p := tasktest.New(t, "seq 10 >numbers")
	one := p.Ready(result{Wrote: files{"numbers": tenLines + "worker\n"}})
	p.Sh("{ echo mine; seq 10; } >numbers; echo staged >other; git add other")
	done := mustAccept(p, one, review.Options{Commit: true})
	equal(t, "the file", p.Read("numbers"), "mine\n"+tenLines+"worker\n")
	equal(t, "the commit", p.Sh("git log -1 --format=%s; git show HEAD:numbers"), "Do main\n"+tenLines+"worker")
	equal(t, "the status", p.Sh("git status --porcelain"), " M numbers\nA  other")
	equal(t, "the reported commit", string(done.Landed[0].Commit), p.Sh("git rev-parse HEAD"))
	equal(t, "the state", p.Current(one).Deliverables[0].State, task.Accepted)
}

func TestAConflictWritesMarkersOnlyIfAsked(t *testing.T) {
	p := tasktest.New(t, "echo old >file")
	one := p.Ready(result{Wrote: files{"file": "worker\n", "new": "new\n"}})
	p.Sh("echo mine >file")
	refuses(p, one, review.Options{Commit: true}, fault.Conflict, "conflicts with your uncommitted file", "'git dst accept --conflicts ID/main'")
	refuses(p, one, review.Options{Commit: true, Conflicts: true}, fault.BadInput, "would commit the markers")
	done := mustAccept(p, one, review.Options{Conflicts: true})
	equal(t, "the warnings", done.Warnings(), []string{"Resolve the conflicts in file"})
	equal(t, "the overrides", done.Landed[0].Verdict.Overrides, []string{"conflicts"})
	equal(t, "the markers", p.Sh("grep -c '^<<<<<<<\\|^mine\\|^worker' file"), "3")
}

func TestAWholeTaskTakesWhatIsReady(t *testing.T) {
	p := tasktest.New(t, "")
	three := p.Plan(plan.Deliverable{ID: "a"}, plan.Deliverable{ID: "b", Needs: plan.List{"a"}}, plan.Deliverable{ID: "c", Checks: plan.List{"false"}})
	p.Finish(three, "a", result{Wrote: files{"a": "a\n"}})
	p.Finish(three, "b", result{Wrote: files{"a": "a\nb\n"}})
	p.Finish(three, "c", result{Wrote: files{"c": "c\n"}, Checks: task.ChecksFailed})

	_, err := accept(p, three, review.Options{Message: "Mine", OutOfScope: true}, "b")
	says(p, three, err, fault.Conflict, "builds on a", "'git dst accept -m Mine --allow-out-of-scope ID/a ID/b'")
	_, err = accept(p, three, review.Options{}, "c")
	says(p, three, err, fault.Unverified, "failed its checks", "'git dst accept --allow-failed ID/c'")

	done := mustAccept(p, three, review.Options{Commit: true})
	equal(t, "the commits", p.Sh("git log --format=%s"), "Do b\nDo a\nFirst")
	equal(t, "what was skipped", done.Skipped, []string{three.Ref(three.Get("c"))})
}

func TestTheChecksRunAgainOnAMergedTree(t *testing.T) {
	p := tasktest.New(t, "")
	one := p.Plan(plan.Deliverable{ID: plan.Main, Checks: plan.List{"! ls poison"}})
	p.Finish(one, plan.Main, result{Wrote: files{"new": "new\n"}, Checks: task.ChecksPassed})
	p.Sh("touch poison; git add .; git commit -qm Poison")
	refuses(p, one, review.Options{Commit: true}, fault.Unverified, "the checks fail on the merged tree", `'git dst rework ID/main "FEEDBACK"'`, "'git dst accept --commit --allow-failed ID/main'")
	equal(t, "the overrides", mustAccept(p, one, review.Options{Failed: true}).Landed[0].Verdict.Overrides, []string{"failed-checks"})
}

func TestAResultThatWasLostCanBePutBack(t *testing.T) {
	p := tasktest.New(t, "")
	one := p.Ready(result{Wrote: files{"new": "new\n"}})
	mustAccept(p, one, review.Options{})
	refuses(p, one, review.Options{}, fault.Conflict, "your work tree has it")
	p.Sh("rm new")
	equal(t, "again", mustAccept(p, one, review.Options{}).Landed[0].Again, true)
	equal(t, "the file", p.Read("new"), "new\n")
	equal(t, "the verdicts", len(p.Current(one).Deliverables[0].Verdicts), 1)
}

func TestAFailedCommitAdvisesTheSameFlags(t *testing.T) {
	p := tasktest.New(t, "printf '#!/bin/sh\\nexit 1\\n' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit")
	two := p.Plan(plan.Deliverable{ID: "a"}, plan.Deliverable{ID: "b"})
	p.Finish(two, "a", result{Wrote: files{".envrc": "a\n"}})
	p.Finish(two, "b", result{Wrote: files{"b": "b\n"}})
	o := review.Options{Commit: true, Message: "My words", Allow: []string{".envrc"}}
	_, err := accept(p, two, o)
	says(p, two, err, fault.Unverified, "but not committed", "'git dst accept -m 'My words' --allow .envrc ID/a ID/b'")
	p.Sh("rm .git/hooks/pre-commit")
	mustAccept(p, two, o, "a", "b")
	equal(t, "the commits", p.Sh("git log --format=%s; git status --porcelain"), "My words\nMy words\nFirst")
}

func TestAMoveIsOneFileUnderTheUsersName(t *testing.T) {
	p := tasktest.New(t, "seq 10 >old")
	p.Sh("echo mine >>old")
	moved := p.Ready(result{Given: files{"old": tenLines + "mine\n"}, Wrote: files{"old": "", "new": tenLines + "mine, edited\n"}})
	p.Change(moved, func(_ *ledger.Tx, t *task.Task) { t.Grants.Include = []string{"old"} })
	refuses(p, moved, review.Options{Commit: true}, fault.Conflict, "builds on uncommitted changes to old,")
	equal(t, "the files", mustAccept(p, moved, review.Options{}).Landed[0].FileCount, 1)
}

func TestAnIgnoredFileNeedsAForcedAdd(t *testing.T) {
	for commit, want := range map[bool][]string{false: {"Git ignores a.log: taken, but 'git add -A' leaves that out; use 'git add -f'"}, true: nil} {
		p := tasktest.New(t, "echo '*.log' >.gitignore")
		done := mustAccept(p, p.Ready(result{Ignored: files{"a.log": "a\n"}}), review.Options{Commit: commit, Allow: []string{"."}})
		equal(t, "the warnings", done.Warnings(), want)
		equal(t, "whether it is tracked", p.Sh("git add -A; git ls-files a.log") != "", commit)
	}
}
