package agents_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"git-dst/isolate/scripted"
)

func shell(command string) scripted.Step { return scripted.Step{Shell: command} }

// deliverable is one that routing gives to a worker, who runs command.
func deliverable(name, command string) string {
	return fmt.Sprintf(`{"id":%q,"brief":%q,"scope":["%[1]s.go"],"checks":["test -s %[1]s.go"],"effort":"low",`+
		`"features":{"operation":"extend","coupling":"local","clarity":"clear","risk":"low"}}`, name, "Write it.\n$ "+command+"\n@say Wrote "+name)
}

const native = `{"id":"n","kind":"documentation","brief":"Describe it","scope":["n.md"],"executor":"native-agent",` +
	`"delegation_reason":"the user wants a subagent","native_exception":{"code":"explicit_user_request","evidence":"they asked for one by name"}}`

func TestADeniedWriteNeverReachesTheDisk(t *testing.T) {
	eachAgent(t, func(t *testing.T, c *coordinator) {
		sent := c.ask(false,
			shell("cat main.go"), shell("grep -r main ."), c.edit("a.go"), shell("echo x >b.go"), shell("git dst off"),
			c.tool("solo", `{"why":"two new files","scope":["c.go","d.go"]}`), c.edit("c.go"), shell("echo x >d.go"),
			shell("git init -q --template= --bare $TMPDIR/r && git --git-dir $TMPDIR/r config -f hidden.go a.b c"))
		c.Contains(string(sent[0].Body), "Delegating with git dst")
		c.Contains(string(sent[1].Body), "package main", "next look at source is denied")
		for i, want := range []string{"no plan yet", `authorizes writing ["a.go"]`, `authorizes writing ["b.go"]`, "Only the user", "Go ahead"} {
			c.Contains(sent[i+2].ToolOutput, want)
		}
		c.wantChanges("?? c.go\n?? d.go\n?? hidden.go")
		if len(sent) != 11 {
			t.Fatalf("%d requests, want one more for the one blocked Stop", len(sent))
		}
		c.Contains(string(sent[10].Body), "Nothing authorized the changes to 1 file")
	})
}

func TestANativeLaunchNeedsItsMarker(t *testing.T) {
	eachAgent(t, func(t *testing.T, c *coordinator) {
		const work = "\n$ echo x >other.md\n$ echo sub >n.md"
		sent := c.ask(false,
			c.launch("Unplanned"+work), c.tool("plan", planOf(native)), c.launch("[dst:TASK:n]"+work),
			shell("until test -s n.md; do sleep 0.1; done"), c.tool("review", `{"task":"TASK","verdicts":[{"id":"n","verdict":"done"}]}`))
		c.Contains(sent[1].ToolOutput, "needs a deliverable's marker")
		c.Contains(sent[2].ToolOutput, "[dst:"+c.task+":n]")
		c.Contains(sent[5].ToolOutput, "by native agents: 1")
		c.wantChanges("?? n.md")
		if slices.ContainsFunc(c.Provider.Requests(), func(r scripted.Request) bool { return strings.Contains(r.Prompt, "Unplanned") }) {
			t.Error("the denied subagent ran")
		}
	})
}

// deliver plans three files, and from then on makes whichever call the latest answer asks for.
func (c *coordinator) deliver() []scripted.Request {
	c.then = func(answer string) scripted.Step {
		var accepted []string
		for _, ready := range regexp.MustCompile(`(?m)^- (\w+): ready`).FindAllStringSubmatch(answer, -1) {
			accepted = append(accepted, ready[1], "accept")
		}
		switch {
		case strings.Contains(answer, "Next: wait"):
			return c.tool("wait", `{"task":"TASK"}`)
		case strings.Contains(answer, "Next: review"):
			return c.tool("review", verdicts(accepted...))
		}
		return finish
	}
	sent := c.ask(false, c.tool("plan", planOf(deliverable("a", "echo 1 >a.go"), deliverable("b", "echo 2 >b.go"), deliverable("c", "echo 3 >c.go"))))
	c.wantChanges("?? a.go\n?? b.go\n?? c.go")
	return sent
}

func TestThreeDeliverablesInTwoCalls(t *testing.T) {
	eachAgent(t, func(t *testing.T, c *coordinator) {
		sent := c.deliver()
		c.Contains(sent[1].ToolOutput, "a: ready, 1 file +1 -0, checks passed", "Wrote b", "+++ b/c.go", "+3")
		c.Contains(sent[2].ToolOutput, "3 accepted")
		if len(sent) != 3 {
			t.Errorf("%d requests; Stop had nothing to block on", len(sent))
		}
		c.Contains(c.Run("git", "dst", "routing", "stats"), "In 1 task where both were metered")
	})
}

func TestOpenTasksComeBackAfterResume(t *testing.T) {
	eachAgent(t, func(t *testing.T, c *coordinator) {
		sent := c.ask(false, c.tool("plan", planOf(deliverable("a", "echo 1 >a.go"), native)))
		last := string(sent[len(sent)-1].Body)
		c.Contains(last, "/a is ready and has no verdict", "/n has no outcome")
		if len(sent) != 3 || strings.Contains(last, "Unfinished tasks") {
			t.Errorf("%d requests, the last being %.2000s", len(sent), last)
		}
		sent = c.ask(true, c.tool("review", `{"task":"TASK","verdicts":[{"id":"a","verdict":"accept"},{"id":"n","verdict":"cancel"}]}`))
		c.Contains(string(sent[0].Body), "git dst: Unfinished tasks", "a: implementation, worker, effort low, ready", "native agent [dst:"+c.task+":n] (explicit_user_request")
		c.wantChanges("?? a.go")
	})
}

func TestWorkersOutliveTheAgent(t *testing.T) {
	eachAgent(t, func(_ *testing.T, c *coordinator) {
		c.In(c.Home).Run("sh", "-c", `sed -i 's/"mcp",/"mcp", "--wait=100ms",/' $(ls .claude.json .codex/config.toml)`)
		func() {
			c.paused.Lock()
			defer c.paused.Unlock()
			sent := c.ask(false, c.tool("plan", planOf(deliverable("a", "echo 1 >a.go"))))
			c.Contains(sent[1].ToolOutput, "still running")
		}()
		c.Contains(c.Run("git", "dst", "wait", c.task), "checks passed")
	})
}
