package gate_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/gate"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/isolate/provider"
)

func TestStopFindsWhatNoHookSaw(t *testing.T) {
	f := setUp(t)
	f.passes(f.stop())
	f.sh("echo user >README.md; echo user >src/a.go; echo user >notes; echo user >staged")
	f.prompt("go")
	f.plan(ownMain)
	f.sh(`echo x >main.go; echo agent >>src/a.go; rm notes; touch new; mkdir build; touch build/out
		echo x >src/b.go; git add staged src/b.go; git commit -qm hidden`)
	f.prompt("an interruption")
	f.denies(f.stop(), `"scope":["new","notes","src/a.go","src/b.go"]`, `"users"`, "own has no outcome")

	f.solo("src")
	_, err := gate.Solo(t.Context(), f.repo, "one", gate.Claim{Users: []string{"notes"}})
	f.must(err)
	reply := f.stop()
	f.says(reply.Notice, `No plan covers the changes to ["new"]`, "1 deliverable(s)")
	if reply.Denial != "" {
		t.Errorf("blocked twice: %s", reply.Denial)
	}
	f.sh("test -e new; grep -q agent src/a.go")

	f.prompt("commit it")
	got, err := gate.Unauthorized(f.repo, "one", []string{"README.md", "main.go", "new", "notes", "src/a.go", "other"})
	if want := []string{"new", "other"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestARebaseAuthorsNothing(t *testing.T) {
	f := setUp(t)
	f.passes(f.stop())
	f.sh(`export GIT_COMMITTER_DATE=2020-01-01T00:00:00Z
		git checkout -qb upstream; echo x >README.md; git commit -qam theirs
		git checkout -qb topic HEAD~; echo x >main.go; git commit -qam ours`)
	f.prompt("rebase it")
	f.sh("git rebase -q upstream")
	f.passes(f.stop())

	f.prompt("amend it")
	f.sh("touch 1 2 3 4 5 6; git add .; git commit -q --amend -m ours")
	f.denies(f.stop(), `solo {"users":["1","2","3","4","5","6"`)
}

func TestStopBlocksOnceOnOpenWork(t *testing.T) {
	f := setUp(t)
	id := f.plan(workerInSrc)
	f.denies(f.stop(), fmt.Sprintf(`wait {"task":%q}`, id))
	f.says(f.stop().Notice, "still open")
	f.prompt("an aside")
	f.says(f.stop().Notice, "still open")

	f.prompt("go on")
	f.finish(id, "src/a.go")
	f.denies(f.stop(), "has no verdict")
	f.sh("echo new >src/a.go")
	f.judge(id, "w", task.Accept)
	f.passes(f.stop())
}

func TestStopLetsTheUserApprove(t *testing.T) {
	f := setUp(t)
	f.change(f.plan(workerInSrc), "w", func(t *task.Task, _ *task.Deliverable) error {
		t.Approval = &task.Approval{}
		return nil
	})
	f.passes(f.stop())
}

func TestStopFindsAnUnseenWriteAfterTheVerdict(t *testing.T) {
	f := setUp(t)
	f.judge(f.plan(ownMain), "own", task.Done)
	f.sh("sleep 0.02; echo x >main.go")
	f.denies(f.stop(), `["main.go"]`)
}

func TestASessionStartRestoresUnfinishedTasks(t *testing.T) {
	f := setUp(t)
	f.passes(f.send(agent.SessionStart, f.event))
	older, newer := f.plan(workerInSrc), f.plan(nativeDocs, ownMain)
	f.judge(newer, "own", task.Done)
	text := f.send(agent.SessionStart, f.event).Context
	f.says(text, string(older), "effort max", markerOf(newer, "n"), "native_capability", "it must open a browser", "1 of 2 open")
	if n := strings.Count(text, "\n") + 1; n != 5 {
		t.Errorf("%d lines:\n%s", n, text)
	}
	f.event.Session = "cleared"
	f.says(f.send(agent.SessionStart, f.event).Context, "another session's")
}

func TestTheCoordinatorsTokensAreCountedOnce(t *testing.T) {
	f := setUp(t)
	var transcript []byte
	use := func(tokens int) {
		transcript = fmt.Appendf(transcript, `{"type":"assistant","message":{"id":"%d","usage":{"output_tokens":%[1]d}}}`+"\n", tokens)
		f.must(os.WriteFile(f.event.Transcript, transcript, 0o600))
	}
	use(1000) // a request without a task
	f.passes(f.stop())
	f.prompt("two tasks")
	use(30)
	first, second := f.plan(ownMain), f.plan(nativeDocs)
	f.prompt("go on")
	use(10)
	f.judge(first, "own", task.Done)
	f.judge(second, "n", task.Cancel)
	f.passes(f.stop(), f.stop())

	f.prompt("a third")
	third := f.plan(ownMain)
	f.judge(third, "own", task.Done)
	f.must(os.Remove(f.event.Transcript))
	f.passes(f.stop())
	for id, want := range map[task.ID]int64{first: 20, second: 20, third: 0} {
		if got, err := store.Current(f.repo.Ledger, id); err != nil || got.Coordinator != (provider.Usage{Output: want}) {
			t.Errorf("got %+v, %v; want %d tokens", got, err, want)
		}
	}
}

func TestStopWaitsForASubagentInTheBackground(t *testing.T) {
	f := setUp(t)
	f.plan(nativeDocs)
	f.sh("touch stray")
	f.event.Paused = true
	f.passes(f.stop())
	f.prompt("<task-notification>done")
	f.event.Paused = false
	f.denies(f.stop(), "n has no outcome", `["stray"]`)
}

func TestStopDoesNotSuggestAcceptingAFailure(t *testing.T) {
	f := setUp(t)
	f.change(f.plan(workerInSrc), "w", func(_ *task.Task, d *task.Deliverable) error {
		d.State, d.Attempts = task.Failed, []*task.Attempt{{N: 1, Ended: time.Now()}}
		return nil
	})
	f.denies(f.stop(), `"verdict":"rework","reason"`)
}

func TestASessionIsGivenTheGuidanceThatNoFileHas(t *testing.T) {
	f := setUp(t)
	f.sh("rm CLAUDE.md") // as in a new work tree, if it was never committed
	f.says(f.send(agent.SessionStart, f.event).Context, strings.TrimSpace(agent.Guidance))
	f.event.Resumed = true
	f.passes(f.send(agent.SessionStart, f.event))
}
