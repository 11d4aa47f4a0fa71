package codex

import (
	"cmp"
	"slices"

	"github.com/BurntSushi/toml"

	"git-dst/flows/coordinator/agent"
)

// Instructions are in the first that exists of some files, which the user's settings can add to.
func (Agent) Instructions(root string) agent.Instructions {
	var config struct {
		Fallbacks []string `toml:"project_doc_fallback_filenames"`
		MostBytes int      `toml:"project_doc_max_bytes"`
	}
	_, _ = toml.DecodeFile(configFile{}.Path(), &config) // without the file, the defaults hold
	in := agent.Instructions{
		Root: root, File: agent.SharedInstructions,
		Candidates: append([]string{"AGENTS.override.md", agent.SharedInstructions}, config.Fallbacks...),
		Limit:      cmp.Or(config.MostBytes, 32<<10),
	}
	if i := slices.IndexFunc(in.Candidates, func(name string) bool { return agent.Exists(root, name) }); i >= 0 {
		in.File = in.Candidates[i]
	}
	return in
}
