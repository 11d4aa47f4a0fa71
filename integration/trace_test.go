package integration_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"git-dst/integration/harness"
	"git-dst/isolate/scripted"
)

const madeUpToken = "ghp_" + "k3VbQ9zT7mXw2LpR5cYh8NdJ4sGf6AeU1oKi"

// tracedUser has a project, and a trace in a file. Every text of theirs that is private has the word CANARY.
type tracedUser struct {
	harness.User
	file string
}

func newTracedUser(t *testing.T) tracedUser {
	t.Parallel()
	u := harness.NewUser(t, scripted.FromBrief)
	u.Write("main.go", "package main // CANARY content\n\nconst token = \""+madeUpToken+"\"\n")
	u.CommitAll()
	file := filepath.Join(u.Home, "trace")
	return tracedUser{u.With("GIT_DST_TRACE=" + file), file}
}

// trace returns the trace so far, in which every line must be whole, plain and free of anything private.
func (u tracedUser) trace() string {
	u.T.Helper()
	text, _ := os.ReadFile(u.file) // there is none before the first command
	wellFormed := regexp.MustCompile(`^time=\d{4}-\S+ msg=(\w+|"[\w ]+") pid=\d+ \PC+\n$`)
	for line := range strings.Lines(string(text)) {
		if !wellFormed.MatchString(line) || strings.Contains(strings.ToUpper(line), "CANARY") || strings.Contains(line, harness.Key) || strings.Contains(line, madeUpToken) {
			u.T.Fatalf("the trace has %q", line)
		}
	}
	return string(text)
}

// wantFrom fails unless the latest process that ran command logged a line for each pattern.
func (u tracedUser) wantFrom(command string, patterns ...string) {
	u.T.Helper()
	trace := u.trace()
	pid := u.Match(trace, `(?s).*msg=command (pid=\d+) name=`+command+`\n`)[0]
	for _, pattern := range patterns {
		u.Match(trace, "msg="+strings.Replace(pattern, "PID", pid, 1))
	}
}

func TestTheTraceFollowsADetachedTaskAndHoldsNothingPrivate(t *testing.T) {
	u := newTracedUser(t)
	brief := "A CANARY brief with " + madeUpToken + "\n$ cat main.go; printf '\\033[2J'; env >seen; cat /proc/1/environ " + u.file + " >>seen\n@say CANARY report"
	u.Dst(0, "", "run", "-w", "--detach", "--check", "echo CANARY check", brief)
	u.Dst(0, "", "wait")
	u.wantFrom("run", `git PID args="rev-parse --path-format=\.\.\. .*" dir=\S+ exit=0 took=\d`)
	u.wantFrom("supervise",
		`"sandbox start" PID dir=\S+ mounts=\d+ ports=1 ok=true took=\d`,
		`"relay request" PID n=2 provider=deepseek model=deepseek-flash path=/chat/completions bytes=\d+`,
		`"relay reply" PID n=2 status=200 cached=0 input=[1-9]\d* output=[1-9]\d* metered=true took=\d`)
	if sent := u.Provider.Requests()[1]; !strings.Contains(sent.ToolOutput, "CANARY content") || sent.Key != harness.Key {
		t.Fatalf("what the trace must lack never passed the relay: %s", sent.Body)
	}
	u.Dst(0, "", "accept", "--commit", "-m", "A CANARY message")
	if seen := u.Run("cat", "seen"); !strings.Contains(seen, "HOME=") || strings.Contains(seen, "GIT_DST_TRACE") || strings.Contains(seen, "msg=") {
		t.Errorf("the worker saw:\n%s", seen)
	}
	u.wantFrom("accept", `git PID args="commit --quiet `)

	// The scripted provider is no Git server, so this fails once the address has been used.
	remote := strings.Replace(u.Provider.URL, "//", "//me:CANARY@", 1) + "/CANARY.git"
	u.Exits(0, "! git dst fetch "+remote)
	u.wantFrom("fetch", `git PID args="ls-remote --refs -- \.\.\." .* exit=128`)
}

func TestTheTraceLeavesOutAProvidersReason(t *testing.T) {
	u := newTracedUser(t)
	server, err := scripted.Start(scripted.Steps(scripted.Step{Status: 401, Say: "CANARY " + harness.Key}))
	u.Must(err)
	defer server.Close()
	u.Dst(0, "", "config", "set", "--global", "providers.deepseek.base_url", server.URL)
	u.Dst(70, "CANARY", "run", "Look")
	u.wantFrom("run", `"relay reply" PID n=1 status=401 `, `"relay refusal" PID status=401 cap=false`)
}

func TestTheTraceNamesALockWhileItIsWaitedFor(t *testing.T) {
	u := newTracedUser(t)
	u.Dst(0, "", "run", "Look")
	unlock, err := u.Clone().Ledger.Lock()
	u.Must(err)
	run := u.Start(u.Command("dst", "run", "Look again"))
	waiting := regexp.MustCompile(fmt.Sprintf(`msg="lock wait" pid=%d file=\S+/ledger.lock\n`, run.Process.Pid))
	u.Eventually("the wait is traced", func() bool { return waiting.MatchString(u.trace()) })
	unlock()
	u.Must(run.Wait())
	u.wantFrom("run", `"lock wait over" PID file=\S+/ledger.lock took=\S+ ok=true`)
}

func TestTheTraceLeavesAnAgentsStreamsAlone(t *testing.T) {
	u := newTracedUser(t)
	u.Dst(0, "", "init", "--coordinator", "claude")
	event := fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":"s","cwd":%q,"tool_name":"Bash","tool_input":{"command":"echo CANARY >main.go"}}`, u.Dir)
	const denied = `msg=gate pid=\d+ agent=claude event=PreToolUse .*decision=deny took=\d`
	for value, wantOnStderr := range map[string]string{u.file: "^$", "1": denied, "/dev/stderr": denied, "/dev/stdout": "names standard output"} {
		traced := u.With("GIT_DST_TRACE=" + value)
		var stderr strings.Builder
		hook := traced.Command("dst", "hook", "--runtime", "claude")
		hook.Stdin, hook.Stderr = strings.NewReader(event), &stderr
		if reply, err := hook.Output(); err != nil || !json.Valid(reply) || !strings.Contains(string(reply), `"deny"`) {
			t.Errorf("with %s the hook printed %s: %v", value, reply, err)
		}
		u.Match(stderr.String(), wantOnStderr)
		// The client gives up at the first line that is no message.
		traced.Connect().Call("wait", `{"task":"0000"}`, "^error: ")
	}
	u.Match(u.trace(), denied)
	u.wantFrom("mcp", `git PID `)
}

func TestTheTraceReachesGitHooks(t *testing.T) {
	u := newTracedUser(t)
	u.Dst(0, "", "hooks", "install", "--git")
	u.Sh("echo >>main.go; git commit -qam 'A CANARY message'")
	u.wantFrom("git-hook")
}
