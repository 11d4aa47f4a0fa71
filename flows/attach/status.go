package attach

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"github.com/BurntSushi/toml"

	"git-dst/flows/agent"
	"git-dst/flows/attach/splice"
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
	var trust codexTrust
	var b splice.Batch // never applied
	trusted, silenced := true, false
	err = b.Edit(r.ServersFile(), 0, func(content []byte) ([]byte, error) {
		found, err := findServer(content, r)
		if s.Server = found.ours(); err == nil && r == agent.Codex {
			err = toml.Unmarshal(content, &trust)
		}
		return content, err
	})
	if err == nil {
		err = b.Edit(r.HooksFile(), 0, func(content []byte) ([]byte, error) {
			return splice.EditJSON(content, func(root splice.Node) error {
				for _, moment := range agent.Moments() {
					found := findHandlers(root, r, moment)
					s.Hooks = s.Hooks && found != nil && found[0].handler == handlerFor(program, r)
					trusted = trusted && s.Hooks && trust.has(moment, found[0])
				}
				return root.Get("disableAllHooks").Decode(&silenced)
			})
		})
	}
	switch {
	case err != nil:
		return s, fault.Setup.Errorf("%w.\nCorrect that and run the command again", err)
	case !s.Hooks || !s.Server:
		s.Left = fmt.Sprintf("Run 'git dst hooks install --runtime %s'.", r)
	case silenced:
		s.Left = fmt.Sprintf("Remove disableAllHooks from %s.", r.HooksFile())
	case r == agent.Codex && !trusted:
		s.Left = "Start codex and trust the git dst hooks when it asks (or in /hooks); until then it skips them."
	}
	return s, nil
}

// codexTrust is Codex's record of the hooks that the user approved. We only read it.
type codexTrust struct {
	Hooks struct {
		State map[string]struct {
			Hash string `toml:"trusted_hash"`
		}
	}
}

func (t codexTrust) has(moment agent.Moment, h installed) bool {
	var event strings.Builder
	for i, r := range moment {
		if i > 0 && unicode.IsUpper(r) {
			event.WriteByte('_')
		}
		event.WriteRune(unicode.ToLower(r))
	}
	var fields strings.Builder
	encoder := json.NewEncoder(&fields)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(h.handler) // strings and numbers always encode
	definition := fmt.Appendf(nil, `{"event_name":%q,"hooks":[{"async":false,%s]}`, &event, strings.TrimSpace(fields.String()[1:]))
	key := fmt.Sprintf("%s:%s:%d:%d", agent.Codex.HooksFile(), &event, h.group, h.index)
	return t.Hooks.State[key].Hash == fmt.Sprintf("sha256:%x", sha256.Sum256(definition))
}
