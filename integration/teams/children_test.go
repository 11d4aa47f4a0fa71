package teams_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"git-dst/integration/harness"
	"git-dst/isolate/scripted"
	"git-dst/isolate/wire"
)

const leads = `
[roles]
lead = {max_depth = 2}
deep = {max_depth = 4, provider = "other", model = "swift", effort = "low"}
`

func delegate(role, task string) string { return call("delegate", "role", role, "task", task) }

func TestAChildGoesOnFromItsParentsWork(t *testing.T) {
	u := newUser(t, scripted.FromBrief, leads)
	// With one slot, a child that queued for its own would wait for ever.
	u.Dst(0, `one\ntwo\n.*ready  3 files \+3 -1  checks passed  1 outside the scope`, "ask", "-w", "--max-workers", "1", "--scope", "src", "--scope", "README", "--check", "test -s src/a", "lead",
		"Lead\n$ mkdir src; echo one >src/a; rm README"+delegate("deep", "Child\n$ test ! -e README && echo two >>src/a; echo x >stray")+"\n$ cat src/a")
	u.asked(u.other, "swift low", "swift low")
	u.Match(u.about("Child")[0].Prompt, "<scope>\n- src\n- README")
	u.Dst(0, `6 requests.*of which deep at depth 2: swift on other, low effort, \$`, "show")
	u.Dst(0, "accepted", "accept", "--allow-out-of-scope", "--commit")
	u.Match(u.Run("cat", "src/a"), "^one\ntwo$")
	u.Dst(0, `deepseek-flash\+swift`, "blame", "src/a")
}

func TestDepthIsAbsolute(t *testing.T) {
	u := newUser(t, scripted.FromBrief, leads)
	grandchild := delegate("worker", "Grandchild")
	u.Dst(0, `no tool "delegate"`, "ask", "worker", "Leaf"+grandchild)
	u.Dst(0, `no tool "delegate"`, "ask", "lead", "Lead"+delegate("deep", "Child"+grandchild))
	if len(u.about("Grandchild")) > 0 || slices.Contains(u.about("Child")[0].Tools, "delegate") {
		t.Error("the child's own max_depth lifted its parent's")
	}
	u.Dst(0, "^Deepest", "ask", "deep", "One"+delegate("deep", "Two"+delegate("coordinator", "Three\n@say Deepest")))
	u.Dst(0, "coordinator at depth 3.*deep at depth 2", "show")
}

func TestAChildHasNoMoreThanItsParent(t *testing.T) {
	u := newUser(t, scripted.FromBrief, leads+`narrow = {max_depth = 2, tools = ["read"]}`)
	u.Dst(0, "Read-only file system", "ask", "lead", "Read"+delegate("worker", "Write\n$ touch a"))
	u.Dst(0, `Read-only file system.*1 file \+1`, "ask", "-w", "lead", "Write\n$ echo a >a"+delegate("reviewer", "Meddle\n$ cat a && touch b"))
	u.Dst(0, `no tool "shell". The tools are: read\n`, "ask", "narrow", "Read"+delegate("worker", "Run\n$ true"))
	u.Dst(0, `role "nobody" is not on offer`, "ask", "lead", "Read"+delegate("nobody", "Run"))

	// The child's one reply costs $0.10, which leaves nothing for its next or its parent's.
	u.Dst(70, "spending cap reached: the attempt has spent", "ask", "--max-cost", "0.10", "lead", "Spend"+delegate("deep", "Dear\n@usage 100000 1\n$ true"))
	if child, parent := u.about("Dear"), u.about("Spend"); len(child) != 1 || len(parent) != 1 {
		t.Errorf("%d requests of the child's, and %d of its parent's", len(child), len(parent))
	}
}

func TestStoppingAChildLosesNoWork(t *testing.T) {
	h := newHold(t)
	u := newUser(t, func(r scripted.Request) scripted.Step {
		if briefed(r, "Child") && r.Turn == 1 {
			h.wait()
		}
		return scripted.FromBrief(r)
	}, leads)
	work := func(file string) string {
		return "Lead\n$ echo 1 >" + file + delegate("worker", "Child\n$ echo 2 >>"+file)
	}
	u.Dst(0, "", "ask", "-w", "--detach", "--scope", "a", "lead", work("a"))
	h.await(u)
	u.Dst(0, `halted  1 file \+2`, "halt")
	<-h.reached

	cmd := u.Start(u.Command("dst", "ask", "-w", "--scope", "b", "lead", work("b")))
	h.await(u)
	if err := cmd.Process.Kill(); err != nil || cmd.Wait() == nil {
		t.Fatal("it could not be killed:", err)
	}
	u.Dst(0, `its supervisor died.*\+1\n\+2\n`, "diff")
	u.Dst(0, `at most \S+, 4 requests`, "show") // the last was cut short
	u.Dst(0, `ready  1 file \+3`, "rework", u.task(), "More\n$ echo 3 >>b")
}

func TestAMessageReachesTheRunningAttempt(t *testing.T) {
	u := newUser(t, func(r scripted.Request) scripted.Step {
		if !strings.Contains(r.Prompt, "Make it blue") {
			return scripted.Step{Shell: fmt.Sprint("sleep 0.2; echo red >a; echo ", r.Turn)}
		}
		return scripted.FromBrief(r)
	}, "")
	u.Dst(0, "", "run", "-w", "--detach", "Paint")
	u.Eventually("the worker", func() bool { return len(u.about("Paint")) > 0 })
	u.Dst(64, "at most 32 messages of 4 KiB", "rework", strings.Repeat("x", 5000))
	u.Dst(73, "is running", "rework")
	if out := u.Dst(0, `ready  1 file`, "rework", "Make it blue\n$ echo blue >a"); strings.Contains(out, "attempts") || strings.Contains(out, "your message") {
		t.Errorf("the message did not reach the first attempt:\n%s", out)
	}
	u.Dst(0, `\+blue`, "diff")
}

func TestAMissedMessageIsReportedAndGoesNowhereElse(t *testing.T) {
	h := newHold(t)
	u := newUser(t, func(r scripted.Request) scripted.Step {
		h.wait()
		return scripted.FromBrief(r)
	}, "")
	u.Dst(0, "", "run", "-w", "--detach", "Paint")
	h.await(u)
	u.Dst(0, "", "rework", "--detach", "Too late")
	u.Dst(0, "halted.*it ended without confirming your message", "halt")
	h.release()
	u.Dst(0, "ready.*2 attempts", "resume")
	if next := u.Provider.Requests()[1]; strings.Contains(next.Prompt, "Too late") {
		t.Errorf("the next attempt got the message:\n%s", next.Prompt)
	}
}

func TestAChildMayRunOnAnotherRuntime(t *testing.T) {
	u := newUser(t, scripted.FromBrief, leads+"codex = {runtime = \"codex\"}\nclaude = {runtime = \"claude\"}\nboss = {runtime = \"codex\", max_depth = 2}\n")
	u.Dst(78, "which the codex runtime cannot use", "ask", "boss", "Lead")
	agents := filepath.Dir(harness.Need(t, harness.Tools()+"/agents/node_modules/.bin/codex"))
	u.Env = append(u.Env, "PATH="+agents+":"+os.Getenv("PATH"))
	u.Dst(0, "^1\n2\n3\n", "ask", "-w", "lead", "Lead\n$ echo 1 >a"+delegate("codex", "Two\n$ echo 2 >>a")+delegate("claude", "Three\n$ echo 3 >>a")+"\n$ cat a")
	if two, three := u.about("Two")[0].Wire, u.about("Three")[0].Wire; two != wire.Responses || three != wire.Anthropic {
		t.Errorf("the children spoke %s and %s", two, three)
	}
}
