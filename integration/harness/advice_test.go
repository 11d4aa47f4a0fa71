package harness

import (
	"strings"
	"testing"
)

func TestAdviceIsCheckedAgainstTheCommands(t *testing.T) {
	commands := map[string][]string{"accept": {"--commit"}, "diff": nil, "config": nil, "config set": {"--project"}}
	for output, want := range map[string]string{
		"Run 'git dst accept --commit 3f9a', or 'git dst config set --project a b'.": "",
		"git dst hands tasks to models":                                              "",
		"Run 'git dst config set --commit a b'.":                                     "no flag --commit",
		"Next: git dst diff 3f9a, then git dst accept -w 3f9a":                       "no flag -w",
		"Say so:\n  git dst confess 3f9a":                                            "no command",
	} {
		if err := checkAgainst(commands, output); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", output, err, want)
		}
	}
}
