package coordinator_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"git-dst/flows/coordinator"
	"git-dst/flows/coordinator/agent"
	"git-dst/isolate/provider"
)

// sample is what an agent writes and reads, in its own format.
type sample struct {
	write    string // the event of the call c1, in which the session s1 writes a.go in /p
	reply    string // a line of a transcript, for a reply of 10 new, 70 cached and 3 output tokens
	sentBack string // the answer to Stop that sends it back with the words "go on"
	removal  string // the command that unregisters our server
}

func samples() map[string]sample {
	const call = `{"hook_event_name":"PreToolUse","session_id":"s1","cwd":"/p","tool_use_id":"c1",`
	return map[string]sample{
		"claude": {
			write:    call + `"tool_name":"Write","tool_input":{"file_path":"a.go","content":"x"}}`,
			reply:    `{"type":"assistant","message":{"id":"b","usage":{"input_tokens":5,"cache_creation_input_tokens":5,"cache_read_input_tokens":70,"output_tokens":3}}}`,
			sentBack: `{"hookSpecificOutput":{"hookEventName":"Stop","additionalContext":"go on"}}`,
			removal:  "claude mcp remove --scope user dst",
		},
		"codex": {
			write:    call + `"tool_name":"apply_patch","tool_input":{"command":"*** Begin Patch\n*** Add File: a.go\n+x\n*** End Patch"}}`,
			reply:    `{"type":"token_usage_record","payload":{"response_id":"c","usage":{"input_tokens":80,"cached_input_tokens":70,"output_tokens":3}}}`,
			sentBack: `{"decision":"block","reason":"go on"}`,
			removal:  "codex mcp remove dst",
		},
	}
}

// TestContract holds every coordinator to what the gate, the installer and the doors expect of one.
func TestContract(t *testing.T) {
	for _, c := range coordinator.All() {
		s, ok := samples()[c.Name()]
		if !ok {
			t.Fatalf("%s has no samples", c.Name())
		}
		for name, check := range map[string]func(*testing.T, agent.Coordinator, sample){
			"names": checkNames, "events": checkEvents, "replies": checkReplies, "tokens": checkTokens,
			"paths": checkPaths, "installation": checkInstallation, "instructions": checkInstructions,
		} {
			t.Run(c.Name()+"/"+name, func(t *testing.T) {
				t.Setenv("HOME", t.TempDir())
				for _, c := range coordinator.All() {
					t.Setenv(c.Traits().HomeVariable, "")
					t.Setenv(c.Traits().SessionVariable, "")
				}
				check(t, c, s)
			})
		}
	}
}

func checkNames(t *testing.T, c agent.Coordinator, _ sample) {
	// Coordinators are compared with ==, which panics here if one cannot be.
	if got, err := coordinator.Parse(strings.ToUpper(c.Name())); err != nil || len(got) != 1 || got[0] != c {
		t.Errorf("its name is read as %v, %v", got, err)
	}
	traits := c.Traits()
	if c.Title() == "" || traits.Patience <= 0 || traits.CallKey == "" {
		t.Errorf("%q lacks a trait: %+v", c.Title(), traits)
	}
	before := coordinator.Session()
	t.Setenv(traits.SessionVariable, "s1")
	if got := coordinator.Session(); before != "" || got != "s1" {
		t.Errorf("the session is %q outside its shell, and %q inside", before, got)
	}
}

func checkEvents(t *testing.T, c agent.Coordinator, s sample) {
	got, err := c.DecodeEvent(strings.NewReader(s.write))
	want := agent.Event{Moment: agent.ToolCall, Session: "s1", Dir: "/p", CallID: "c1", Call: agent.Call{Writes: []string{"a.go"}}}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("%v\n%s", err, diff)
	}
	for _, text := range []string{"", "{}", s.write[:len(s.write)/2]} {
		if _, err := c.DecodeEvent(strings.NewReader(text)); err == nil {
			t.Errorf("%q was taken for an event", text)
		}
	}
}

func checkReplies(t *testing.T, c agent.Coordinator, s sample) {
	encode := func(moment agent.Moment, reply agent.Reply) string {
		var out strings.Builder
		if err := c.EncodeReply(&out, agent.Event{Moment: moment}, reply); err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(out.String())
	}
	for _, moment := range agent.Moments() {
		if got := encode(moment, agent.Reply{}); got != "" {
			t.Errorf("to let %s pass it says %s", moment, got)
		}
	}
	var seen []string
	for _, reply := range []agent.Reply{{Denial: "words"}, {Context: "words"}, {Notice: "words"}} {
		got := encode(agent.ToolCall, reply)
		if !json.Valid([]byte(got)) || !strings.Contains(got, "words") || slices.Contains(seen, got) {
			t.Errorf("%+v is %s", reply, got)
		}
		seen = append(seen, got)
	}
	if got := encode(agent.Stop, agent.Reply{Denial: "go on"}); got != s.sentBack {
		t.Errorf("it is sent back with %s", got)
	}
}

func checkTokens(t *testing.T, c agent.Coordinator, s sample) {
	const noise = `{"type":"user","message":{"usage":{"input_tokens":999}}}` + "\n" + `not "usage"` + "\n"
	file, reply := filepath.Join(t.TempDir(), "transcript"), s.reply+"\n"
	if _, _, err := c.CountTokens(file, 0); err == nil {
		t.Error("a missing transcript was counted")
	}
	from := int64(len(reply)) // the first line belongs to an earlier request
	for lines, known := range map[string]bool{reply + reply + noise: true, noise: false} {
		if err := os.WriteFile(file, []byte(reply+lines+s.reply[:20]), 0o600); err != nil {
			t.Fatal(err)
		}
		got, end, err := c.CountTokens(file, from)
		if (err == nil) != known || known && (got != provider.Usage{Cached: 70, Input: 10, Output: 3} || end != from+int64(len(lines))) {
			t.Errorf("%s: got %+v up to %d, %v", lines, got, end, err)
		}
	}
}

func checkPaths(t *testing.T, c agent.Coordinator, s sample) {
	files := func(c agent.Coordinator) []string { return []string{c.Hooks().Path(), c.Servers().Path()} }
	for _, other := range coordinator.All() {
		if other != c && slices.ContainsFunc(files(c), func(path string) bool { return slices.Contains(files(other), path) }) {
			t.Errorf("it shares a file with %s: %q", other.Name(), files(c))
		}
		if removes := other.RemovesServer(strings.Fields(s.removal)); removes != (other == c) {
			t.Errorf("to %s, that %q removes our server is %v", other.Name(), s.removal, removes)
		}
	}
	for _, variable := range []string{"HOME", c.Traits().HomeVariable} {
		dir := t.TempDir()
		t.Setenv(variable, dir)
		for _, path := range files(c) {
			if !strings.HasPrefix(path, dir) {
				t.Errorf("%s does not follow %s", path, variable)
			}
		}
	}
}

func checkInstallation(t *testing.T, c agent.Coordinator, _ sample) {
	const program, moved = "/old/git-dst", "/new/git-dst"
	for _, file := range []agent.SettingsFile{c.Hooks(), c.Servers()} {
		must := func(content []byte, err error) []byte {
			t.Helper()
			if err != nil {
				t.Fatalf("%s: %v", file.Path(), err)
			}
			return content
		}
		has := func(content []byte) bool {
			has, err := file.Has(content, program)
			must(nil, err)
			return has
		}
		added := must(file.Add(nil, program))
		for rule, holds := range map[string]bool{
			"has our entry only once it is added": !has(nil) && has(added),
			"tells us which agent calls":          bytes.Contains(added, []byte(c.Name())),
			"gets it only once":                   bytes.Equal(must(file.Add(added, program)), added),
			"follows the program":                 bytes.Equal(must(file.Add(added, moved)), must(file.Add(nil, moved))),
			"is gone without it":                  must(file.Remove(added)) == nil,
		} {
			if !holds {
				t.Errorf("want a %s that %s, got\n%s", file.Path(), rule, added)
			}
		}
		if _, err := file.Add([]byte("{ = not settings"), program); err == nil {
			t.Errorf("a damaged %s was edited", file.Path())
		}
	}
}

func checkInstructions(t *testing.T, c agent.Coordinator, _ sample) {
	root := t.TempDir()
	in := c.Instructions(root)
	if in.HaveGuidance() || !slices.Contains(in.Candidates, in.File) {
		t.Errorf("an empty project has %+v", in)
	}
	if err := os.WriteFile(filepath.Join(root, in.File), []byte(agent.Guidance), 0o600); err != nil {
		t.Fatal(err)
	}
	if !c.Instructions(root).HaveGuidance() {
		t.Errorf("it does not read %s", in.File)
	}
}
