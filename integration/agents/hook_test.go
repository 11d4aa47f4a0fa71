package agents_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"git-dst/integration/harness"
)

// event is a hook event of the session "s", with more fields.
func event(u harness.User, name, more string) string {
	return fmt.Sprintf(`{"hook_event_name":%q,"session_id":"s","turn_id":"t","cwd":%q%s}`, name, u.Dir, more)
}

// hook returns our hook's reply to an event of Claude's.
func hook(u harness.User, event string) string {
	u.T.Helper()
	return u.Feed(event, ourHook[0], ourHook[1:]...)
}

func TestAToolCallStartsNoGit(t *testing.T) {
	t.Parallel()
	u := project(t)
	u.Run("dst", "init", "--coordinator", "claude")
	u.Run("dst", "gc")
	u = u.With("PATH=/nonexistent")
	for _, step := range [][2]string{{"cat main.go", "additionalContext"}, {"echo >main.go", "No plan authorizes"}} {
		call := event(u, "PreToolUse", fmt.Sprintf(`,"tool_name":"Bash","tool_input":{"command":%q}`, step[0]))
		u.Contains(hook(u, call), step[1])
	}
}

// TestCapturedEvents replays the events in $DST_TEST_EVENTS/RUNTIME/*.json, recorded in a project at /repo.
func TestCapturedEvents(t *testing.T) {
	t.Parallel()
	dir := os.Getenv("DST_TEST_EVENTS")
	if dir == "" {
		t.Skip("DST_TEST_EVENTS is not set")
	}
	u := project(t)
	u.Run("dst", "init", "--coordinator", "both")
	for _, r := range agents() {
		files, _ := filepath.Glob(filepath.Join(dir, r, "*.json"))
		if len(files) == 0 {
			t.Errorf("there are no events of %s", r)
		}
		for _, file := range files {
			reply := u.Feed(strings.ReplaceAll(u.Run("cat", file), "/repo", u.Dir), "dst", "hook", "--runtime", r)
			if reply != "" && !json.Valid([]byte(reply)) || strings.Contains(reply, "cannot check") || strings.Contains(reply, "systemMessage") {
				t.Errorf("%s: %s", file, reply)
			}
			t.Logf("%s/%s: %.170s", r, filepath.Base(file), reply)
		}
	}
}
