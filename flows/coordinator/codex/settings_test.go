package codex

import "testing"

func TestAnEarlierEntryGainsOnlyOurOwnVariables(t *testing.T) {
	const entry = "[mcp_servers.other]\nenv_vars = ['A']\n[mcp_servers.dst]\ncommand = '/bin/git-dst'\nargs = ['mcp']\n"
	for before, want := range map[string]string{
		"":                                    "",
		"env_vars = []":                       `env_vars = ["GIT_DST_DISABLED", "GIT_DST_TRACE", ]`,
		"env_vars = ['GIT_DST_TRACE'] # mine": `env_vars = ["GIT_DST_DISABLED", 'GIT_DST_TRACE'] # mine`,
		"env_vars = ['KEY', # mine\n{name = 'B'}]": `env_vars = ["GIT_DST_DISABLED", "GIT_DST_TRACE", 'KEY', # mine` + "\n{name = 'B'}]",
	} {
		for _, text := range []string{before, want} { // a second install changes nothing
			if got, err := (configFile{}).Add([]byte(entry+text), "/bin/git-dst"); err != nil || string(got) != entry+want {
				t.Errorf("%q became %q, %v; want %q", text, got, err, entry+want)
			}
		}
	}
}
