package agents_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"git-dst/integration/harness"
	"git-dst/isolate/scripted"
)

func project(t testing.TB) harness.User {
	u := harness.NewUser(t, scripted.FromBrief)
	u.Write("main.go", "package main\n")
	u.CommitAll()
	u.Run("dst", "config", "set", "access", "full-access")
	return u
}

func planOf(deliverables ...string) string {
	return `{"deliverables":[` + strings.Join(deliverables, ",") + `]}`
}

func verdicts(pairs ...string) string {
	var list []string
	for i := 0; i < len(pairs); i += 2 {
		verdict, reason, _ := strings.Cut(pairs[i+1], " ")
		list = append(list, fmt.Sprintf(`{"id":%q,"verdict":%q,"reason":%q}`, pairs[i], verdict, reason))
	}
	return `{"task":"TASK","verdicts":[` + strings.Join(list, ",") + `]}`
}

func TestToolsAreFewAndOnlyWhereAttached(t *testing.T) {
	t.Parallel()
	u := project(t)
	if n := len(u.Connect("--runtime", "codex").Tools()); n != 0 {
		t.Errorf("%d tools in a project that is not attached", n)
	}
	u.Run("dst", "init", "--coordinator", "codex")
	tools := u.Connect("--runtime", "codex").Tools()
	schemas, _ := json.Marshal(tools)
	if guidance := u.Run("cat", "AGENTS.md"); len(tools) == 0 || len(tools) > 7 || len(schemas) > 6000 || len(guidance) > 2000 {
		t.Errorf("%d tools in %d characters, and %d of guidance", len(tools), len(schemas), len(guidance))
	}
}

func TestWorkersOutliveTheCallAndTheClient(t *testing.T) {
	t.Parallel()
	u := project(t)
	first := u.Connect("--wait", "100ms")
	first.Call("plan", planOf(deliverable("a", "sleep 1; echo 1 >a.go")), `still running. Next: wait \{"task"`)
	first.Close()
	second := u.Connect()
	second.Task = first.Task
	second.Call("wait", `{"task":"TASK"}`, `a: ready.*Wrote a.*\+1`)
}

func TestABatchOfVerdicts(t *testing.T) {
	t.Parallel()
	c := project(t).Connect()
	c.Call("plan", planOf(deliverable("a", "echo 1 >a.go"), deliverable("b", "touch b.go"), deliverable("c", "echo 3 >c.go")), `b: ready, .*checks failed.*Check output`)
	for _, bad := range [][]string{{"b", "accept"}, {"z", "accept"}, {"b", "approve"}, {"a", "reject"}, {"b", "done"}} {
		c.Call("review", verdicts(append(bad, "a", "accept")...), "^error: ")
	}
	c.Run("test", "!", "-e", "a.go")
	text := c.Call("review", verdicts("a", "accept", "b", "rework $ echo 2 >b.go"), `a: accepted.*b: ready, [^\n]*checks passed.*\+2`)
	if strings.Contains(text, "Wrote c") {
		t.Errorf("an old result was repeated:\n%s", text)
	}
	c.Call("review", verdicts("b", "accept", c.Task+"/c", "reject"), "Closed.* 2 accepted, 1 sent back, 1 rejected")
	c.Run("sh", "-c", "test -s a.go -a -s b.go -a ! -e c.go")
}

func TestARevisionAddsAndKeepsDispatches(t *testing.T) {
	t.Parallel()
	u := project(t)
	u.Run("dst", "init", "--coordinator", "claude")
	u = u.With("CLAUDE_CODE_SESSION_ID=s")
	c := u.Connect()
	c.Call("plan", planOf(native))
	launch := event(u, "PreToolUse", `,"tool_name":"Agent","tool_use_id":"1","tool_input":{"prompt":"[deepseek-team:`+c.Task+`:n]"}`)
	if reply := hook(u, launch); reply != "" {
		t.Fatal(reply)
	}
	revision := func(d string) string { return `{"task":"TASK",` + planOf(d)[1:] }
	c.Call("plan", revision(strings.Replace(native, "by name", "I think", 1)), "^error: .*native_exception cannot change")
	c.Call("plan", revision(deliverable("a", "echo 1 >a.go")), "n: for a native agent.*a: ready")
	c.Call("review", verdicts("a", "accept"), "n: for a native agent.*once the work is done: review")
}

func TestNoArgumentWidensAccess(t *testing.T) {
	t.Parallel()
	u := project(t)
	u.Run("dst", "config", "set", "access", "read-only")
	c, work := u.Connect(), deliverable("a", "echo 1 >a.go")
	c.Call("plan", `{"access":"full-access",`+planOf(work)[1:], `^error: .*unknown field "access"`)
	c.Call("wait", `{}`, `^error: wait needs the argument "task"`)
	c.Call("review", `{"task":"abcd","verdicts":[],"commit":true}`, `^error: .*unknown field "commit"`)
	c.Call("plan", planOf(work), "a: yours.*read-only")
	if n := len(u.Provider.Requests()); n > 0 {
		t.Errorf("a worker made %d requests", n)
	}
	c.Task = u.Run("dst", "run", "-w", "--detach", "--scope", "b.go", "$ touch b.go")
	c.Call("review", verdicts("main", "rework"), "^error: .*the user's own task")
	u.Run("dst", "wait", c.Task)
}

func TestAWorkersTextIsBoundedAndFenced(t *testing.T) {
	t.Parallel()
	c := project(t).Connect()
	text := c.Call("plan", planOf(deliverable("a", "seq 9000 >a.go"), deliverable("b", "printf '\\140\\140\\140\\n\\033[2J\\n' >b.go")),
		"````\nWrote b.*\\+\\\\x1b\\[2J\n````", `Cut at \d+ of \d+. The rest: show`)
	if len(text) > 25_000 {
		t.Errorf("%d characters", len(text))
	}
	for next := regexp.MustCompile(`show (\{.*\})`); next.MatchString(text); {
		text = c.Call("show", next.FindStringSubmatch(text)[1])
	}
	c.Contains(text, "+9000\n")
}

func TestWorkersThatCannotStartHaveOneRemedy(t *testing.T) {
	t.Parallel()
	u := project(t)
	u.Run("dst", "config", "set", "model", "unpriced")
	text := u.Connect().Call("plan", planOf(deliverable("a", "echo 1 >a.go"), deliverable("b", "echo 2 >b.go")),
		`a: failed.*b: failed.*a could not work.*git dst config set providers\.\w+\.models\.unpriced\.price`)
	if n := strings.Count(text, "could not work"); n != 1 {
		t.Errorf("the remedy is said %d times:\n%s", n, text)
	}
}

func TestWithoutFundsTheGateOnlyAdvises(t *testing.T) {
	t.Parallel()
	u := project(t)
	u.Run("dst", "init", "--coordinator", "claude")
	u = u.With("CLAUDE_CODE_SESSION_ID=s")
	u.Connect().Call("plan", planOf(deliverable("a", "true\n@status 402")), "a: failed.*needs funds")
	write := event(u, "PreToolUse", `,"tool_name":"Write","tool_input":{"file_path":"a.go"}`)
	u.Contains(hook(u, write), `"additionalContext":"git dst: Advice only`)
}

func TestWorkThatTheAgentHasBegunStaysItsOwn(t *testing.T) {
	t.Parallel()
	u := project(t)
	u.Run("dst", "init", "--coordinator", "claude", "--access", "read-only")
	u = u.With("CLAUDE_CODE_SESSION_ID=s")
	c, plan := u.Connect(), planOf(deliverable("a", "echo 1 >a.go"), deliverable("b", "echo 2 >b.go"))
	c.Call("plan", plan, "a: yours.*b: yours")
	write := event(u, "PreToolUse", `,"tool_name":"Write","tool_input":{"file_path":"a.go"}`)
	if reply := hook(u, write); reply != "" {
		t.Fatal(reply)
	}
	u.Run("dst", "config", "set", "--project", "access", "full-access")
	c.Call("plan", plan, "a: yours.*b: ready")
}

func TestAdviceIsACallThatWorks(t *testing.T) {
	t.Parallel()
	c := project(t).Connect()
	advised := func(text, containing string) (tool, args string) {
		t.Helper()
		for _, m := range regexp.MustCompile(`(\w+) (\{"task"\S*\})`).FindAllStringSubmatch(text, -1) {
			if strings.Contains(m[0], containing) {
				return m[1], m[2]
			}
		}
		t.Fatalf("no call has %q in %s", containing, text)
		return "", ""
	}
	follow := func(text, containing, pattern string) {
		t.Helper()
		tool, args := advised(text, containing)
		c.Call(tool, args, pattern)
	}
	c.Call("plan", planOf(deliverable("a", "touch a.go"), deliverable("b", "echo 2 | tee b.go >c.go"), native), `outside its scope". Call review [^\n]*"allow_out_of_scope":true`)
	failed := c.Call("review", verdicts("a", "accept"), "^error: [^']*$")
	follow(failed, "show", "Check output")
	follow(failed, "allow_failed", "a: accepted")
	follow(c.Call("review", verdicts("b", "accept"), "^error: [^']*$"), "allow_out_of_scope", "b: accepted.*once the work is done")
	c.Call("show", `{"task":"TASK","id":"TASK/b"}`, `\+2`)
	follow(c.Call("review", verdicts("n", "accept"), "^error: "), "done", "Closed")
}

func TestAPlanIsToldWhatItLacks(t *testing.T) {
	t.Parallel()
	c := project(t).Connect()
	const research = `{"id":"r","kind":"research","brief":"Look\n@say Found","features":{"operation":"review","coupling":"local","clarity":"clear","risk":"low"}`
	c.Call("plan", planOf(research+"}"), "r: yours, as a worker needs a scope")
	c.Call("show", `{"task":"TASK","id":"r"}`, "^error: r has no result.*wait")
	c.Write("main.go", "package edited\n")
	c.Call("plan", `{"task":"TASK",`+planOf(research + `,"scope":["main.go"],"acceptance":["names a file"]}`)[1:],
		`uncommitted edits to main.go.*"include".*r: ready.*Found`)
}

func TestADenialsPlansReachAWorker(t *testing.T) {
	t.Parallel()
	u := project(t)
	u.Run("dst", "init", "--coordinator", "claude")
	var reply struct {
		HookSpecificOutput struct{ PermissionDecisionReason string }
	}
	for range 2 {
		look := event(u, "PreToolUse", `,"tool_name":"Read","tool_input":{"file_path":"main.go"}`)
		_ = json.Unmarshal([]byte(hook(u, look)), &reply)
	}
	plans := regexp.MustCompile(`plan (\{.*\})`).FindAllStringSubmatch(reply.HookSpecificOutput.PermissionDecisionReason, -1)
	if len(plans) != 2 {
		t.Fatalf("want a plan that writes and one that reads in %+v", reply)
	}
	for _, plan := range plans {
		u.Connect().Call("plan", strings.NewReplacer("PATH", "main.go", "COMMAND", "true", "…", "$ echo >>main.go").Replace(plan[1]), "NAME: ready")
	}
}

func TestArgumentsMayBeLeftOut(t *testing.T) {
	t.Parallel()
	u := project(t)
	server := u.Command("dst", "mcp")
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	u.Start(server)
	fmt.Fprint(in, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"solo"}}
`)
	replies := bufio.NewReader(out)
	for _, want := range []string{`"instructions":"git dst`, "why is missing"} {
		if reply, err := replies.ReadString('\n'); !strings.Contains(reply, want) {
			t.Errorf("got %s, %v; want %s", reply, err, want)
		}
	}
	in.Close()
	if err := server.Wait(); err != nil {
		t.Errorf("when its input ended: %v", err)
	}
}

func TestIgnoredFilesAreNamedAndCanBeTaken(t *testing.T) {
	t.Parallel()
	u := project(t)
	u.Write(".git/info/exclude", "*.log")
	c := u.Connect()
	work := strings.Replace(deliverable("a", "echo 1 >a.go; mkdir data; echo 1 | tee data/a.log >other.log"), `"scope":[`, `"scope":["data/",`, 1)
	c.Call("plan", planOf(work), `2 ignored files kept.*Git ignores "data/a.log, other.log".*allow_ignored`)
	c.Call("review", `{"allow_ignored":true,`+verdicts("a", "accept")[1:], "Git ignores other.log")
	u.Sh("test -s data/a.log -a ! -e other.log")
}
