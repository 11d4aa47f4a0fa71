package install

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"git-dst/flows/coordinator/agent"
)

// CodexApproval is the setting with which Codex calls the tool that changes files without asking.
// We never save it, since it would hold in a read-only session too.
const CodexApproval = "mcp_servers." + agent.Server + ".tools.review.approval_mode=approve"

// codexSettings is what can keep Codex from running our hooks or server. We only read it.
type codexSettings struct {
	Features struct {
		Hooks *bool
		Alias *bool `toml:"codex_hooks"`
	}
	Servers map[string]struct{ Enabled *bool } `toml:"mcp_servers"`
	Hooks   struct {
		State map[string]struct {
			Enabled *bool
			Hash    string `toml:"trusted_hash"`
		}
	}
}

// left says what the user must still do for Codex to run hooks and our server.
func (c codexSettings) left(hooks []installed) string {
	off := func(setting *bool) bool { return setting != nil && !*setting }
	switch file := agent.Codex.ServersFile(); {
	case off(c.Features.Hooks) || c.Features.Hooks == nil && off(c.Features.Alias):
		return fmt.Sprintf("Set hooks = true under [features] in %s.", file)
	case off(c.Servers[agent.Server].Enabled):
		return fmt.Sprintf("Remove enabled = false from [mcp_servers.%s] in %s.", agent.Server, file)
	}
	for _, h := range hooks {
		switch key, hash := h.identity(); {
		case c.Hooks.State[key].Hash != hash:
			return "Start codex and trust the git dst hooks when it asks (or in /hooks); until then it skips them."
		case off(c.Hooks.State[key].Enabled):
			return "Start codex and enable the git dst hooks in /hooks."
		}
	}
	return ""
}

// identity returns the key under which Codex records its trust in h, and the hash that it must have there.
func (h installed) identity() (key, hash string) {
	var event strings.Builder
	for i, r := range h.moment {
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
	return fmt.Sprintf("%s:%s:%d:%d", agent.Codex.HooksFile(), &event, h.group, h.index), fmt.Sprintf("sha256:%x", sha256.Sum256(definition))
}
