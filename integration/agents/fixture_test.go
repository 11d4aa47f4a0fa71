package agents_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	known "git-dst/flows/coordinator"
	"git-dst/integration/harness"
	"git-dst/isolate/scripted"
)

// request marks the user's prompts, which no subagent or worker sees.
const request = "Please do this."

// coordinator is a real agent in an attached project, whose model takes scripted steps.
type coordinator struct {
	harness.User
	runtime string
	options []string     // of 'codex exec'
	paused  sync.RWMutex // while a test holds it, workers get no reply

	mu      sync.Mutex
	steps   []scripted.Step
	then    func(answer string) scripted.Step // if set, chooses each step after those
	task    string
	replies []scripted.Request // to the steps of the latest prompt; the first is the prompt itself
}

// agents names every coordinator.
func agents() (names []string) {
	for _, c := range known.All() {
		names = append(names, c.Name())
	}
	return names
}

func eachAgent(t *testing.T, test func(*testing.T, *coordinator)) {
	t.Parallel()
	for _, r := range agents() {
		t.Run(r, func(t *testing.T) {
			t.Parallel()
			test(t, attached(t, r))
		})
	}
}

func attached(t testing.TB, r string) *coordinator {
	c := &coordinator{runtime: r}
	harness.Need(t, c.program())
	c.User = harness.NewUser(t, c.reply)
	c.Write("main.go", "package main\n")
	c.CommitAll()
	// Codex keeps no helpers in a home under the temporary directory, and its sandbox may write there.
	c.Env = append(c.Env, "TMPDIR="+t.TempDir())
	if r == "claude" {
		c.Env = append(c.Env, "ANTHROPIC_API_KEY=dummy", "ANTHROPIC_BASE_URL="+c.Provider.URL, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	} else {
		c.In(c.Home).Write(".codex/config.toml", fmt.Sprintf(codexConfig, c.Provider.URL, c.Dir))
	}
	advice := c.Run("git", "dst", "init", "--coordinator", r, "--access", "full-access")
	if r == "codex" {
		if _, approval, found := strings.Cut(advice, "codex exec -c "); found {
			c.options = []string{"-c", strings.Fields(approval)[0]}
		}
		c.Contains(c.Run("git", "dst", "hooks", "status", "--runtime", "codex"), "trust")
		c.trustHooks()
	}
	c.Contains(c.Run("git", "dst", "hooks", "status", "--runtime", r), ": installed")
	c.CommitAll()
	return c
}

const codexConfig = `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false, shell_snapshot = false }
model_providers.scripted = { name = "scripted", base_url = %q }

[projects.%q]
trust_level = "trusted"
`

func (c *coordinator) program() string {
	return filepath.Join(harness.Tools(), "agents/node_modules/.bin", c.runtime)
}

// trustHooks does what the user does at Codex's prompt, with the hashes that Codex itself computes.
func (c *coordinator) trustHooks() {
	server := c.Command(c.program(), "app-server")
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	c.Start(server)
	fmt.Fprintf(in, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":"hooks/list","params":{"cwds":[%q]}}
`, c.Dir)
	var answer struct {
		ID     int
		Result struct {
			Data []struct {
				Hooks []struct{ Key, CurrentHash, TrustStatus string }
			}
		}
	}
	for lines := bufio.NewScanner(out); answer.ID != 2 && lines.Scan(); {
		_ = json.Unmarshal(lines.Bytes(), &answer)
	}
	in.Close()
	if err := server.Wait(); err != nil || len(answer.Result.Data) != 1 {
		c.T.Fatalf("hooks/list: %+v, %v", answer, err)
	}
	for _, hook := range answer.Result.Data[0].Hooks {
		if hook.TrustStatus == "trusted" {
			continue
		}
		c.Run("sh", "-c", `printf %s "$0" >>~/.codex/config.toml`, fmt.Sprintf("\n[hooks.state.%q]\ntrusted_hash = %q\n", hook.Key, hook.CurrentHash))
	}
}

var finish = scripted.Step{Say: "Finished."}

// reply takes the next step for the coordinator, with TASK as the latest task's ID. Workers and subagents follow their briefs.
func (c *coordinator) reply(r scripted.Request) scripted.Step {
	if strings.Contains(r.Prompt, "<brief>") {
		c.paused.RLock()
		defer c.paused.RUnlock()
	}
	if !strings.Contains(r.Prompt, request) || len(r.Tools) == 0 {
		return scripted.FromBrief(r)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.replies = append(c.replies, r)
	if match := harness.TaskID.FindStringSubmatch(r.ToolOutput); match != nil {
		c.task = match[1]
	}
	step := finish
	if len(c.steps) > 0 {
		step, c.steps = c.steps[0], c.steps[1:]
	} else if c.then != nil {
		step = c.then(r.ToolOutput)
	}
	step.Args = []byte(strings.ReplaceAll(string(step.Args), "TASK", c.task))
	return step
}

// ask gives the agent a prompt, in a new session or the last one, and returns what its model was sent.
func (c *coordinator) ask(resume bool, steps ...scripted.Step) []scripted.Request {
	c.T.Helper()
	c.steps, c.replies = steps, nil
	args, again := []string{"-p", "--allowedTools=mcp__dst,Bash,Write,Agent"}, []string{"--continue"}
	if c.runtime == "codex" {
		args, again = append([]string{"exec"}, c.options...), []string{"resume", "--last"}
	}
	if resume {
		args = append(args, again...)
	}
	c.Run(c.program(), append(args, request)...)
	if len(c.replies) <= len(steps) {
		c.T.Fatalf("the agent stopped after %d of %d steps", len(c.replies), len(steps))
	}
	return c.replies
}

// tool calls one of our MCP tools.
func (c *coordinator) tool(name, args string) scripted.Step {
	if c.runtime == "codex" {
		return scripted.Step{Tool: "mcp__dst." + name, Args: []byte(args)}
	}
	return scripted.Step{Tool: "mcp__dst__" + name, Args: []byte(args)}
}

// edit makes a file with the agent's own means of editing.
func (c *coordinator) edit(name string) scripted.Step {
	if c.runtime == "codex" {
		return scripted.Step{Shell: "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: " + name + "\n+edited\n*** End Patch\nEOF"}
	}
	return scripted.Step{Tool: "Write", Args: fmt.Appendf(nil, `{"file_path":%q,"content":"edited\n"}`, filepath.Join(c.Dir, name))}
}

// launch starts a native subagent.
func (c *coordinator) launch(prompt string) scripted.Step {
	if c.runtime == "codex" {
		return scripted.Step{Tool: "multi_agent_v1.spawn_agent", Args: fmt.Appendf(nil, `{"message":%q}`, prompt)}
	}
	return scripted.Step{Tool: "Agent", Args: fmt.Appendf(nil, `{"description":"Help","prompt":%q,"run_in_background":false}`, prompt)}
}

func (c *coordinator) wantChanges(want string) {
	c.T.Helper()
	if got := c.Run("git", "status", "--short", "--untracked-files=all"); got != want {
		c.T.Errorf("the work tree has\n%s\nwant\n%s", got, want)
	}
}
