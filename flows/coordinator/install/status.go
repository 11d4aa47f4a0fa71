package install

import (
	"fmt"

	"github.com/BurntSushi/toml"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/install/splice"
	"git-dst/flows/fault"
)

// Status is what a runtime's user settings say about us.
type Status struct {
	Runtime agent.Runtime `json:"runtime"`
	Hooks   bool          `json:"hooks"`          // each event runs this program
	Server  bool          `json:"server"`         // the MCP server is registered
	Left    string        `json:"left,omitempty"` // what the user must still do
}

// StatusOf reads the user's settings for r.
func StatusOf(r agent.Runtime) (Status, error) {
	program, err := thisProgram()
	if err != nil {
		return Status{}, err
	}
	s := Status{Runtime: r, Hooks: true}
	var codex codexSettings
	var ours []installed
	silenced := false
	err = editSettings(&splice.Batch{}, r, func(root splice.Node) error { // the batch is never applied
		for _, moment := range agent.Moments() {
			found := findHandlers(root, r, moment)
			if s.Hooks = s.Hooks && found != nil && found[0].handler == handlerFor(program, r); s.Hooks {
				ours = append(ours, found[0])
			}
		}
		return root.Get("disableAllHooks").Decode(&silenced)
	}, func(content []byte) ([]byte, error) {
		found, err := findServer(content, r)
		if s.Server = found.ours(); err == nil && r == agent.Codex {
			err = toml.Unmarshal(content, &codex)
		}
		return content, err
	})
	switch {
	case err != nil:
		return s, fault.Setup.Errorf("%w.\nCorrect that and run the command again", err)
	case !s.Hooks || !s.Server:
		s.Left = fmt.Sprintf("Run 'git dst hooks install --runtime %s'.", r)
	case silenced:
		s.Left = fmt.Sprintf("Remove disableAllHooks from %s.", r.HooksFile())
	case r == agent.Codex:
		s.Left = codex.left(ours)
	}
	return s, nil
}
