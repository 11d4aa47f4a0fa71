package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/install/splice"
)

const (
	claudeHooks, claudeServers = ".claude/settings.json", ".claude.json"
	codexHooks, codexServers   = ".codex/hooks.json", ".codex/config.toml"

	agentsFile, overrideFile, claudeFile = "AGENTS.md", "AGENTS.override.md", "CLAUDE.md"
)

type files map[string]string

// home makes a directory with the files, which is also the user's home.
func home(t *testing.T, with files) string {
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	t.Setenv("CODEX_HOME", "")
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	with.write(t, dir)
	return dir
}

func (f files) write(t *testing.T, dir string) {
	for name, content := range f {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			must(t, errors.Join(err, os.Symlink(target, path)))
		} else {
			must(t, errors.Join(err, os.WriteFile(path, []byte(content), 0o644)))
		}
	}
}

func filesIn(t *testing.T, dir string) files {
	found := files{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, dir+"/")
		if target, err := os.Readlink(path); err == nil {
			found[name] = "-> " + target
		} else if content, err := os.ReadFile(path); err == nil && !entry.IsDir() {
			found[name] = string(content)
		}
		return err
	}))
	return found
}

func (f files) want(t *testing.T, dir string) {
	t.Helper()
	if diff := cmp.Diff(f, filesIn(t, dir)); diff != "" {
		t.Errorf("files differ (-want +got):\n%s", diff)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func second[T any](_ T, err error) error { return err }

func TestRemoveRestoresEveryByte(t *testing.T) {
	const foreign = `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"say \u00e9 && true"}]}],"PreToolUse":[]},"n":1.50}`
	for name, before := range map[string]files{
		"no files":      {},
		"empty files":   {claudeHooks: "", claudeServers: "{}", codexHooks: "{ }\n", codexServers: ""},
		"foreign hooks": {claudeHooks: foreign, codexHooks: foreign, claudeServers: `{"mcpServers":{"x":{"command":"x"}}}`},
		"indented":      {claudeHooks: "{\n\t\"model\": \"opus\",\n\t\"hooks\": {}\n}\n", claudeServers: "{\n  \"mcpServers\": {}\n}"},
		"BOM and CRLF":  {claudeHooks: "\uFEFF{\r\n  \"a\": 1\r\n}\r\n", codexServers: "\uFEFFmodel = 'x'\r\n"},
		"comments":      {codexServers: "# mine\n[mcp_servers.dst2] # other\ncommand = 'x'\n# last"},
		"linked":        {claudeHooks: "-> ../dotfiles/settings", "dotfiles/settings": `{"a":1}`},
	} {
		t.Run(name, func(t *testing.T) {
			dir := home(t, before)
			must(t, second(Install(agent.Runtimes())))
			for _, r := range agent.Runtimes() {
				if s, err := StatusOf(r); err != nil || !s.Hooks || !s.Server || (s.Left != "") != (r == agent.Codex) {
					t.Errorf("status %+v, %v", s, err)
				}
			}
			if text, _ := os.ReadFile(agent.Claude.HooksFile()); !json.Valid([]byte(strings.TrimPrefix(string(text), "\uFEFF"))) {
				t.Errorf("invalid JSON:\n%s", text)
			}
			if changed, err := Install(agent.Runtimes()); changed != nil || err != nil {
				t.Errorf("installing again changed %q, %v", changed, err)
			}
			must(t, second(Remove(agent.Runtimes())))
			before.want(t, dir)
		})
	}
}

func TestWhatWasAddedSinceSurvives(t *testing.T) {
	dir := home(t, nil)
	must(t, second(Install([]agent.Runtime{agent.Codex})))
	program, err := thisProgram()
	must(t, err)
	now := filesIn(t, dir)
	now[codexServers] += "\n[mcp_servers.dst.tools.plan]\napproval_mode = 'approve'\n\n# mine\n[projects.x]\ntrust_level = 'trusted'\n"
	moved := maps.Clone(now)
	for name := range moved {
		moved[name] = strings.ReplaceAll(moved[name], program, "/old/git-dst")
	}
	moved.write(t, dir)
	must(t, second(Install([]agent.Runtime{agent.Codex})))
	now.want(t, dir)
	must(t, second(Remove(agent.Runtimes())))
	if got := filesIn(t, dir); len(got) != 1 || strings.TrimSpace(got[codexServers]) != "# mine\n[projects.x]\ntrust_level = 'trusted'" {
		t.Errorf("left %q", got)
	}
}

func TestABadFileChangesNothing(t *testing.T) {
	for want, before := range map[string]files{
		"hooks.json: it is not valid JSON: line 2": {codexHooks: "{\n\"hooks\" }"},
		"a comment or a trailing comma":            {claudeHooks: "// mine\n{}"},
		"byte order mark":                          {codexHooks: "\uFEFF{}"},
		"not a JSON object":                        {claudeServers: "[]"},
		`"Stop" is not a list`:                     {claudeHooks: `{"hooks":{"Stop":{}}}`},
		"config.toml: toml: line 1":                {codexServers: "model = "},
		"another MCP server named dst":             {codexServers: "[mcp_servers.dst]\ncommand = 'theirs'"},
		"cannot be edited safely":                  {codexServers: "mcp_servers = { x = { command = 'x' } }"},
		"not UTF-8":                                {claudeHooks: "\xff\xfe{\x00}\x00"},
		"which does not exist":                     {codexHooks: "-> gone"},
	} {
		dir := home(t, before)
		if _, err := Install(agent.Runtimes()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		before.want(t, dir)
	}
}

func TestAFailurePartWayRollsBack(t *testing.T) {
	before := files{claudeHooks: `{"a":1}`, agentsFile: "Mine.\n"}
	dir := home(t, before)
	var b splice.Batch
	prepared := errors.Join(install(&b, agent.Runtimes()), instruct(&b, dir, agent.Runtimes()))
	if _, err := apply(&b, prepared, func() error { return fs.ErrPermission }); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v", err)
	}
	before.want(t, dir)

	files{codexServers: "model = 'saved meanwhile'"}.write(t, dir)
	if _, err := apply(&b, nil, nil); err == nil {
		t.Error("another program's change was overwritten")
	}
	before[codexServers] = "model = 'saved meanwhile'"
	before.want(t, dir)
}

func TestGuidanceGoesWhereEachAgentReads(t *testing.T) {
	claude, both := []agent.Runtime{agent.Claude}, agent.Runtimes()
	for _, tt := range []struct {
		before   files
		runtimes []agent.Runtime
		want     string
	}{
		{files{}, claude, claudeFile},
		{files{}, both, agentsFile + claudeFile},
		{files{agentsFile: "No final newline"}, claude, agentsFile},
		{files{agentsFile: "\uFEFFa\r\n", claudeFile: ""}, both, agentsFile + claudeFile},
		{files{agentsFile: "a\n", claudeFile: "See @AGENTS.md\n"}, both, agentsFile},
		{files{agentsFile: "a\n", claudeFile: "\uFEFF@./AGENTS.md\r\n"}, both, agentsFile},
		{files{agentsFile: "a\n", claudeFile: "```\n@AGENTS.md\n```\n"}, claude, claudeFile},
		{files{agentsFile: "a\n", ".claude/CLAUDE.md": "the user's own, at home\n"}, claude, agentsFile},
		{files{claudeFile: "a\n", codexServers: `project_doc_fallback_filenames = ["TEAM.md", "CLAUDE.md"]`}, both, claudeFile},
		{files{agentsFile: "a\n", claudeFile: "-> AGENTS.md"}, claude, agentsFile},
		{files{agentsFile: "a\n", overrideFile: "b\n\n"}, both, agentsFile + overrideFile},
	} {
		dir := home(t, tt.before)
		set := func(runtimes []agent.Runtime) {
			var b splice.Batch
			must(t, second(apply(&b, instruct(&b, dir, runtimes), nil)))
		}
		set(tt.runtimes)
		set(tt.runtimes)
		var got []string
		for _, name := range []string{agentsFile, overrideFile, claudeFile} {
			got = append(got, strings.Repeat(name, strings.Count(filesIn(t, dir)[name], "Plan before you dig")))
		}
		if strings.Join(got, "") != tt.want {
			t.Errorf("with %q the guidance is in %s, want %s", tt.before, got, tt.want)
		}
		set(nil)
		tt.before.want(t, dir)
	}
}

func TestInstructionsThatCannotBeEdited(t *testing.T) {
	outside := filepath.Join(home(t, files{"profile": "x"}), "profile")
	for _, content := range []string{"<!-- git dst: begin -->\nmine\n", "-> " + outside} {
		if err := instruct(&splice.Batch{}, home(t, files{claudeFile: content}), agent.Runtimes()); err == nil {
			t.Errorf("%q was accepted", content)
		}
	}
}

func TestWhatKeepsAnAgentFromTheGuidance(t *testing.T) {
	for _, memory := range []string{claudeFile, "repo/.claude/CLAUDE.md", "repo/CLAUDE.local.md"} {
		root := filepath.Join(home(t, files{"repo/AGENTS.md": agent.Guidance, memory: "a"}), "repo")
		if agent.Claude.InstructionFile(root) != claudeFile || agent.Claude.Guided(root) || !agent.Codex.Guided(root) {
			t.Errorf("%s hides AGENTS.md from Claude Code alone", memory)
		}
	}
	long := files{agentsFile: strings.Repeat("line\n", 6500) + agent.Guidance}
	if dir := home(t, long); agent.Codex.Guided(dir) || !agent.Claude.Guided(dir) {
		t.Error("only Codex stops reading at 32 KiB")
	}
	long[codexServers] = "project_doc_max_bytes = 65536"
	if !agent.Codex.Guided(home(t, long)) {
		t.Error("Codex was told to read more")
	}
}

func TestStatusNamesWhatSwitchesCodexOff(t *testing.T) {
	dir := home(t, nil)
	must(t, second(Install([]agent.Runtime{agent.Codex})))
	installed := filesIn(t, dir)
	var trusted string
	must(t, second(splice.EditJSON([]byte(installed[codexHooks]), func(root splice.Node) error {
		for _, moment := range agent.Moments() {
			key, hash := findHandlers(root, agent.Codex, moment)[0].identity()
			trusted += fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", key, hash)
		}
		return nil
	})))
	for more, want := range map[string]string{
		trusted:                                     "",
		trusted + "enabled = false":                 "enable the git dst hooks",
		trusted + "[features]\nhooks = false":       "hooks = true",
		trusted + "[features]\ncodex_hooks = false": "hooks = true",
		"enabled = false\n" + trusted:               "[mcp_servers.dst]",
	} {
		files{codexServers: installed[codexServers] + more}.write(t, dir)
		if s, err := StatusOf(agent.Codex); err != nil || !strings.Contains(s.Left, want) || (s.Left == "") != (want == "") {
			t.Errorf("%q, %v; want %q", s.Left, err, want)
		}
	}
	if !strings.Contains(installed[codexServers], "tool_timeout_sec = 300") || agent.Codex.Patience().Seconds() >= 300 {
		t.Error("Codex may give up before a call returns")
	}
}
