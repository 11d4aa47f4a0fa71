package codex

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"github.com/BurntSushi/toml"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/hookjson"
	"git-dst/flows/fault/next"
)

// switches are the settings that can keep Codex from running our hooks or server. We only read them.
type switches struct {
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

// Obstacle finds a setting that switches us off, or a hook that the user has not yet trusted.
func (Agent) Obstacle(hooks, config []byte) ([]next.Action, error) {
	var s switches
	if err := toml.Unmarshal(config, &s); err != nil {
		return nil, fmt.Errorf("%s: %w", configFile{}.Path(), err)
	}
	ours, err := usersHooks().Ours(hooks)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", usersHooks().Path(), err)
	}
	if remedy := s.remedy(ours); remedy != "" {
		return []next.Action{next.Do(remedy)}, nil
	}
	return nil, nil
}

func (s switches) remedy(hooks []hookjson.Hook) string {
	off := func(setting *bool) bool { return setting != nil && !*setting }
	switch file := (configFile{}).Path(); {
	case off(s.Features.Hooks) || s.Features.Hooks == nil && off(s.Features.Alias):
		return "set hooks = true under [features] in " + file
	case off(s.Servers[agent.Server].Enabled):
		return fmt.Sprintf("remove enabled = false from [%s.%s] in %s", serversTable, agent.Server, file)
	}
	for _, h := range hooks {
		switch key, hash := identity(h); {
		case s.Hooks.State[key].Hash != hash:
			return "start codex and trust the git dst hooks when it asks (or in /hooks); until then it skips them"
		case off(s.Hooks.State[key].Enabled):
			return "start codex and enable the git dst hooks in /hooks"
		}
	}
	return ""
}

// identity returns the key under which Codex records its trust in h, and the hash that it must have there.
func identity(h hookjson.Hook) (key, hash string) {
	var event strings.Builder
	for i, r := range h.Moment {
		if i > 0 && unicode.IsUpper(r) {
			event.WriteByte('_')
		}
		event.WriteRune(unicode.ToLower(r))
	}
	var fields strings.Builder
	encoder := json.NewEncoder(&fields)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(h.Handler) // strings and numbers always encode
	definition := fmt.Appendf(nil, `{"event_name":%q,"hooks":[{"async":false,%s]}`, &event, strings.TrimSpace(fields.String()[1:]))
	return fmt.Sprintf("%s:%s:%d:%d", usersHooks().Path(), &event, h.Group, h.Index), fmt.Sprintf("sha256:%x", sha256.Sum256(definition))
}
