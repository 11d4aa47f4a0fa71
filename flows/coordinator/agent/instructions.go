package agent

import (
	_ "embed"
	"os"
	"path/filepath"
	"strings"
)

// Guidance tells a coordinator how to work. It names no setting, so that changing one rewrites no tracked file.
//
//go:embed guidance.md
var Guidance string

// SharedInstructions is the file of instructions that most agents read.
const SharedInstructions = "AGENTS.md"

// Instructions is where an agent takes instructions from in one project.
type Instructions struct {
	Root       string
	File       string   // a file that the agent reads, or would read without ceasing to read another
	Candidates []string // every name that File may have
	Limit      int      // how many bytes the agent reads; 0 for all
}

// HaveGuidance reports whether the agent finds the whole of [Guidance] by itself.
func (i Instructions) HaveGuidance() bool {
	content, _ := os.ReadFile(filepath.Join(i.Root, i.File)) // what is unreadable guides no one
	heading, _, _ := strings.Cut(Guidance, "\n")
	at := strings.Index(string(content), heading)
	return at >= 0 && (i.Limit == 0 || at+len(Guidance) <= i.Limit)
}
