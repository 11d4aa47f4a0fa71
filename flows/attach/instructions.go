package attach

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/flows/agent"
	"git-dst/flows/attach/splice"
)

// guidance names no setting, so that changing one rewrites no tracked file.
//
//go:embed guidance.md
var guidance string

// The files that agents take instructions from.
const (
	agentsFile   = "AGENTS.md"
	overrideFile = "AGENTS.override.md"
	claudeFile   = "CLAUDE.md"
)

// instruct leaves the guidance in the files that the runtimes read, and in no other.
func instruct(b *splice.Batch, root string, runtimes []agent.Runtime) error {
	block := splice.Block{Begin: "<!-- git dst: begin -->", End: "<!-- git dst: end -->"}
	var wanted []string
	for _, r := range runtimes {
		wanted = append(wanted, resolve(root, instructionFile(root, r)))
	}
	var err error
	for _, name := range []string{agentsFile, overrideFile, claudeFile} {
		file := resolve(root, name)
		inside := strings.HasPrefix(file, root+string(filepath.Separator))
		switch keep := slices.Contains(wanted, file); {
		case keep && !inside:
			err = errors.Join(err, fmt.Errorf("%s is a link to %s, outside the project", name, file))
		case keep:
			err = errors.Join(err, b.Edit(file, 0o644, func(content []byte) ([]byte, error) { return block.Set(content, guidance) }))
		case inside:
			err = errors.Join(err, b.Edit(file, 0o644, block.Remove))
		}
	}
	return err
}

func resolve(root, name string) string {
	file := filepath.Join(root, name)
	if resolved, err := filepath.EvalSymlinks(file); err == nil {
		return resolved
	}
	return file
}

// instructionFile never hides the user's instructions: Claude Code reads AGENTS.md
// only while there is no CLAUDE.md, or if that imports it.
func instructionFile(root string, r agent.Runtime) string {
	exists := func(name string) bool {
		_, err := os.Lstat(filepath.Join(root, name))
		return err == nil
	}
	own, _ := os.ReadFile(filepath.Join(root, claudeFile)) // editing it reports why it is unreadable
	switch {
	case r == agent.Codex && exists(overrideFile):
		return overrideFile
	case r == agent.Codex, slices.Contains(strings.Fields(string(own)), "@"+agentsFile):
		return agentsFile
	case exists(agentsFile) && !exists(claudeFile) && !exists("CLAUDE.local.md"):
		return agentsFile
	}
	return claudeFile
}
