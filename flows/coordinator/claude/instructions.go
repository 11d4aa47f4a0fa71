package claude

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/flows/coordinator/agent"
)

const memoryFile = "CLAUDE.md"

// Instructions are in AGENTS.md if Claude Code has no file of its own, or its own imports that one.
func (Agent) Instructions(root string) agent.Instructions {
	const shared = agent.SharedInstructions
	in := agent.Instructions{Root: root, File: memoryFile, Candidates: []string{shared, memoryFile}}
	own, _ := os.ReadFile(filepath.Join(root, memoryFile)) // editing it reports why it is unreadable
	if agent.Exists(root, shared) && (!hasMemory(root) || imports(string(own), shared)) {
		in.File = shared
	}
	return in
}

// hasMemory reports whether dir or one above it has a file that keeps Claude Code from reading AGENTS.md.
func hasMemory(dir string) bool {
	own := filepath.Join(dir, ownDir)
	return agent.Exists(dir, memoryFile) || agent.Exists(dir, "CLAUDE.local.md") ||
		agent.Exists(own, memoryFile) && own != filepath.Clean(configDir()) ||
		dir != filepath.Dir(dir) && hasMemory(filepath.Dir(dir))
}

// imports reports whether Markdown has an @name that is not code.
func imports(markdown, name string) bool {
	fenced := false
	for line := range strings.Lines(strings.TrimPrefix(markdown, "\uFEFF")) {
		switch words := strings.Fields(line); {
		case len(words) > 0 && (strings.HasPrefix(words[0], "```") || strings.HasPrefix(words[0], "~~~")):
			fenced = !fenced
		case !fenced && (slices.Contains(words, "@"+name) || slices.Contains(words, "@./"+name)):
			return true
		}
	}
	return false
}
