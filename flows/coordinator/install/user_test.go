package install

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"git-dst/flows/coordinator"
	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/claude"
	"git-dst/flows/coordinator/codex"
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

func guided(c agent.Coordinator, root string) bool { return c.Instructions(root).HaveGuidance() }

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
			must(t, second(Install(coordinator.All())))
			for _, r := range coordinator.All() {
				if s, err := StatusOf(r); err != nil || !s.Hooks || !s.Server || (s.Left != "") != (r.Name() == "codex") {
					t.Errorf("status %+v, %v", s, err)
				}
			}
			if text, _ := os.ReadFile(claude.Agent{}.Hooks().Path()); !json.Valid([]byte(strings.TrimPrefix(string(text), "\uFEFF"))) {
				t.Errorf("invalid JSON:\n%s", text)
			}
			if changed, err := Install(coordinator.All()); changed != nil || err != nil {
				t.Errorf("installing again changed %q, %v", changed, err)
			}
			must(t, second(Remove(coordinator.All())))
			before.want(t, dir)
		})
	}
}

func TestWhatWasAddedSinceSurvives(t *testing.T) {
	dir := home(t, nil)
	must(t, second(Install([]agent.Coordinator{codex.Agent{}})))
	program, err := thisProgram()
	must(t, err)
	now := filesIn(t, dir)
	now[codexServers] += "\n[mcp_servers.dst.tools.plan]\napproval_mode = 'approve'\n\n# mine\n[projects.x]\ntrust_level = 'trusted'\n"
	moved := maps.Clone(now)
	for name := range moved {
		moved[name] = strings.ReplaceAll(moved[name], program, "/old/git-dst")
	}
	moved.write(t, dir)
	must(t, second(Install([]agent.Coordinator{codex.Agent{}})))
	now.want(t, dir)
	must(t, second(Remove(coordinator.All())))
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
		if _, err := Install(coordinator.All()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		before.want(t, dir)
	}
}

func TestAFailurePartWayRollsBack(t *testing.T) {
	before := files{claudeHooks: `{"a":1}`, agentsFile: "Mine.\n"}
	dir := home(t, before)
	var b splice.Batch
	prepared := errors.Join(install(&b, coordinator.All()), instruct(&b, dir, coordinator.All()))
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
	one, both := []agent.Coordinator{claude.Agent{}}, coordinator.All()
	for _, tt := range []struct {
		before files
		agents []agent.Coordinator
		want   string
	}{
		{files{}, one, claudeFile},
		{files{}, both, agentsFile + claudeFile},
		{files{agentsFile: "No final newline"}, one, agentsFile},
		{files{agentsFile: "\uFEFFa\r\n", claudeFile: ""}, both, agentsFile + claudeFile},
		{files{agentsFile: "a\n", claudeFile: "See @AGENTS.md\n"}, both, agentsFile},
		{files{agentsFile: "a\n", claudeFile: "\uFEFF@./AGENTS.md\r\n"}, both, agentsFile},
		{files{agentsFile: "a\n", claudeFile: "```\n@AGENTS.md\n```\n"}, one, claudeFile},
		{files{agentsFile: "a\n", ".claude/CLAUDE.md": "the user's own, at home\n"}, one, agentsFile},
		{files{claudeFile: "a\n", codexServers: `project_doc_fallback_filenames = ["TEAM.md", "CLAUDE.md"]`}, both, claudeFile},
		{files{agentsFile: "a\n", claudeFile: "-> AGENTS.md"}, one, agentsFile},
		{files{agentsFile: "a\n", overrideFile: "b\n\n"}, both, agentsFile + overrideFile},
	} {
		dir := home(t, tt.before)
		set := func(agents []agent.Coordinator) {
			var b splice.Batch
			must(t, second(apply(&b, instruct(&b, dir, agents), nil)))
		}
		set(tt.agents)
		set(tt.agents)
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
		if err := instruct(&splice.Batch{}, home(t, files{claudeFile: content}), coordinator.All()); err == nil {
			t.Errorf("%q was accepted", content)
		}
	}
}

func TestWhatKeepsAnAgentFromTheGuidance(t *testing.T) {
	for _, memory := range []string{claudeFile, "repo/.claude/CLAUDE.md", "repo/CLAUDE.local.md"} {
		root := filepath.Join(home(t, files{"repo/AGENTS.md": agent.Guidance, memory: "a"}), "repo")
		if (claude.Agent{}).Instructions(root).File != claudeFile || guided(claude.Agent{}, root) || !guided(codex.Agent{}, root) {
			t.Errorf("%s hides AGENTS.md from Claude Code alone", memory)
		}
	}
	long := files{agentsFile: strings.Repeat("line\n", 6500) + agent.Guidance}
	if dir := home(t, long); guided(codex.Agent{}, dir) || !guided(claude.Agent{}, dir) {
		t.Error("only Codex stops reading at 32 KiB")
	}
	long[codexServers] = "project_doc_max_bytes = 65536"
	if !guided(codex.Agent{}, home(t, long)) {
		t.Error("Codex was told to read more")
	}
}

func TestStatusSaysWhatIsLeft(t *testing.T) {
	dir := home(t, nil)
	wantLeft := func(want string) {
		t.Helper()
		if s, err := StatusOf(claude.Agent{}); err != nil || s.Left != want {
			t.Errorf("got %q, %v; want %q", s.Left, err, want)
		}
	}
	wantLeft("Run 'git dst hooks install --runtime claude'.")
	files{claudeHooks: `{"disableAllHooks":true}`}.write(t, dir)
	must(t, second(Install(coordinator.All())))
	wantLeft("Remove disableAllHooks from " + filepath.Join(dir, claudeHooks) + ".")
}
