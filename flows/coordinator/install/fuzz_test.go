package install

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/claude"
	"git-dst/flows/coordinator/codex"
)

type edit = func([]byte) ([]byte, error)

// roundTrip checks that unless add refuses a user's file, the result is sound,
// adding again changes nothing, and remove gives back every byte.
func roundTrip(t *testing.T, text string, add, remove edit, sound func(added []byte) bool) {
	content := append([]byte{}, text...)
	added, err := add(content)
	if untouched, _ := remove(content); err != nil || untouched == nil || string(untouched) != text { // or ours was there already
		return
	}
	if !sound(bytes.TrimPrefix(added, []byte("\uFEFF"))) {
		t.Fatalf("adding gave %.300q", added)
	}
	if again, err := add(added); err != nil || !bytes.Equal(again, added) {
		t.Fatalf("adding again gave %.300q, %v", again, err)
	}
	if removed, err := remove(added); err != nil || removed == nil || string(removed) != text {
		t.Fatalf("removing gave %q, %v", removed, err)
	}
}

func settingsRoundTrip(t *testing.T, text string, file agent.SettingsFile, valid func([]byte) bool) {
	const program = "/bin/git-dst"
	roundTrip(t, text, func(content []byte) ([]byte, error) { return file.Add(content, program) }, file.Remove,
		func(added []byte) bool {
			has, err := file.Has(added, program)
			return valid(added) && has && err == nil
		})
}

func FuzzJSONSettings(f *testing.F) {
	for _, text := range []string{
		"", "{\n}\n", "{\n  \"hooks\": {\n  },\n  \"mcpServers\": {\n  }\n}", "\uFEFF{\r\n\t\"hooks\": {\"Stop\": [ ]}\r\n}",
		`{"hooks":{"Stop":[{"hooks":[{"command":"x"}]}]},"mcpServers":{"x":{"args":["mcp"]}},"hooks":{}}`,
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		settingsRoundTrip(t, text, claude.Agent{}.Servers(), json.Valid)
		settingsRoundTrip(t, text, claude.Agent{}.Hooks(), func(added []byte) bool {
			return json.Valid(added) && bytes.Count(added, []byte("exec '/bin/git-dst'")) == len(agent.Moments())
		})
	})
}

func FuzzTOMLSettings(f *testing.F) {
	for _, text := range []string{"", "\uFEFFa = 1\r\n# last", "a = '''\n[mcp_servers.dst]\n'''\nb = [\n[1.5],\n]\n[mcp_servers.\"dst2\"]\ncommand = 'x'\n\n"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		settingsRoundTrip(t, text, codex.Agent{}.Servers(), func(added []byte) bool { return toml.Unmarshal(added, &struct{}{}) == nil })
	})
}

func FuzzInstructions(f *testing.F) {
	for _, text := range []string{"", "\uFEFF", "# Mine\r\n\r\n", "a\nb\r", "`<!-- git dst: begin -->`\n"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		roundTrip(t, text, func(content []byte) ([]byte, error) { return guidanceBlock().Set(content, agent.Guidance) }, guidanceBlock().Remove,
			func(added []byte) bool {
				return strings.Contains(strings.ReplaceAll(string(added), "\r", ""), "\n"+agent.Guidance)
			})
	})
}
