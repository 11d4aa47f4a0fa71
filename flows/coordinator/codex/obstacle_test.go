package codex

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestWhatSwitchesCodexOffIsNamed(t *testing.T) {
	t.Setenv(homeVariable, t.TempDir())
	hooks, hooksErr := usersHooks().Add(nil, "/bin/git-dst")
	config, configErr := configFile{}.Add(nil, "/bin/git-dst")
	ours, err := usersHooks().Ours(hooks)
	if err := errors.Join(hooksErr, configErr, err); err != nil {
		t.Fatal(err)
	}
	var trust strings.Builder
	for _, hook := range ours {
		key, hash := identity(hook)
		fmt.Fprintf(&trust, "[hooks.state.%q]\ntrusted_hash = %q\n", key, hash)
	}
	trusted := trust.String()
	for more, want := range map[string]string{
		trusted:                               "",
		"":                                    "trust the git dst hooks",
		trusted + "enabled = false":           "enable the git dst hooks",
		trusted + "[features]\nhooks = false": "hooks = true",
		trusted + "[features]\ncodex_hooks = false": "hooks = true",
		"enabled = false\n" + trusted:               "[mcp_servers.dst]",
	} {
		actions, err := Agent{}.Obstacle(hooks, []byte(string(config)+more))
		if err != nil || !strings.Contains(fmt.Sprint(actions), want) || (actions == nil) != (want == "") {
			t.Errorf("%v, %v; want %q", actions, err, want)
		}
	}
	if !strings.Contains(string(config), "tool_timeout_sec = 300\n") || (Agent{}).Traits().Patience.Seconds() >= 300 {
		t.Error("Codex may give up before a call returns")
	}
}
