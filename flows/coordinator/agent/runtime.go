// Package agent knows the two coordinators, Codex and Claude Code: where they
// keep their settings and instructions, what their hook events say, and how their
// transcripts count tokens.
package agent

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"git-dst/routing"
)

// Runtime is a coordinator's program.
type Runtime string

// The runtimes.
const (
	Claude Runtime = "claude"
	Codex  Runtime = "codex"
)

// Runtimes lists every runtime.
func Runtimes() []Runtime { return []Runtime{Claude, Codex} }

// ParseRuntimes reads the name of a runtime, or "both".
func ParseRuntimes(name string) ([]Runtime, error) {
	switch r := routing.Keyword(Runtime(name)); r {
	case Claude, Codex:
		return []Runtime{r}, nil
	case "both":
		return Runtimes(), nil
	}
	return nil, fmt.Errorf("%q is no coordinator; choose claude, codex or both", name)
}

// Title is the runtime's name in a sentence.
func (r Runtime) Title() string {
	if r == Claude {
		return "Claude Code"
	}
	return "Codex"
}

// Patience is how long an MCP call may wait: Claude Code sends one to the background
// after 120 s, Codex is set to give up after 300, and other clients commonly after 60.
func (r Runtime) Patience() time.Duration {
	switch r {
	case Claude:
		return 110 * time.Second
	case Codex:
		return 280 * time.Second
	}
	return 50 * time.Second
}

// HooksFile holds the user's hooks.
func (r Runtime) HooksFile() string {
	if r == Claude {
		return filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), inHome(".claude")), "settings.json")
	}
	return filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), inHome(".codex")), "hooks.json")
}

// ServersFile holds the user's MCP servers.
func (r Runtime) ServersFile() string {
	if r == Claude {
		return filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), inHome("")), ".claude.json")
	}
	return filepath.Join(filepath.Dir(r.HooksFile()), "config.toml")
}

// ProjectSettings lists the files in a project that can switch the runtime's hooks off.
func (r Runtime) ProjectSettings() []string {
	if r == Claude {
		return []string{".claude/settings.json", ".claude/settings.local.json"}
	}
	return []string{".codex/config.toml"}
}

func inHome(name string) string {
	home, _ := os.UserHomeDir() // the callers that write refuse a relative path
	return filepath.Join(home, name)
}

// Session returns the session of the agent whose shell started this process, if one did.
func Session() string {
	return cmp.Or(os.Getenv("CLAUDE_CODE_SESSION_ID"), os.Getenv("CODEX_SESSION_ID"))
}
