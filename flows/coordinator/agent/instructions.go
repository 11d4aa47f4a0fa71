package agent

import (
	"cmp"
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// Guidance tells a coordinator how to work. It names no setting, so that changing one rewrites no tracked file.
//
//go:embed guidance.md
var Guidance string

// The files that agents take instructions from.
const (
	agentsFile   = "AGENTS.md"
	overrideFile = "AGENTS.override.md"
	claudeFile   = "CLAUDE.md"
)

// InstructionFiles lists every name that [Runtime.InstructionFile] may return.
func InstructionFiles() []string { return append(readCodexDocs().files(), claudeFile) }

// InstructionFile names a file at root that r reads, or would read without ceasing to read another.
func (r Runtime) InstructionFile(root string) string {
	if r == Codex { // it reads only the first that exists
		names := readCodexDocs().files()
		if i := slices.IndexFunc(names, func(name string) bool { return exists(root, name) }); i >= 0 {
			return names[i]
		}
		return agentsFile
	}
	own, _ := os.ReadFile(filepath.Join(root, claudeFile)) // editing it reports why it is unreadable
	if exists(root, agentsFile) && (!hasClaudeMemory(root) || imports(string(own), agentsFile)) {
		return agentsFile
	}
	return claudeFile
}

// Guided reports whether r finds the guidance at root by itself.
func (r Runtime) Guided(root string) bool {
	content, _ := os.ReadFile(filepath.Join(root, r.InstructionFile(root))) // what is unreadable guides no one
	heading, _, _ := strings.Cut(Guidance, "\n")
	at := strings.Index(string(content), heading)
	return at >= 0 && (r != Codex || at+len(Guidance) <= cmp.Or(readCodexDocs().MostBytes, 32<<10))
}

// codexDocs is the user's settings for what Codex reads.
type codexDocs struct {
	Fallbacks []string `toml:"project_doc_fallback_filenames"`
	MostBytes int      `toml:"project_doc_max_bytes"`
}

func readCodexDocs() (docs codexDocs) {
	_, _ = toml.DecodeFile(Codex.ServersFile(), &docs) // without the file, the defaults hold
	return docs
}

func (d codexDocs) files() []string {
	return append([]string{overrideFile, agentsFile}, d.Fallbacks...)
}

// hasClaudeMemory reports whether dir or one above it has a file that keeps Claude Code from reading AGENTS.md.
func hasClaudeMemory(dir string) bool {
	own := filepath.Join(dir, ".claude")
	return exists(dir, claudeFile) || exists(dir, "CLAUDE.local.md") || exists(own, claudeFile) && own != filepath.Dir(Claude.HooksFile()) ||
		dir != filepath.Dir(dir) && hasClaudeMemory(filepath.Dir(dir))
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

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}
