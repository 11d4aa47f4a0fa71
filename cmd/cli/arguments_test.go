package cli

import (
	"fmt"
	"os"
	"testing"

	"git-dst/flows/fault"
)

func TestAMistypedCommandIsGuessed(t *testing.T) {
	for _, c := range []struct {
		args []string
		want string
	}{
		{[]string{"stauts"}, `"stauts" is not a command. Did you mean 'status'?` + "\nRun 'git dst help' to list them"},
		{[]string{"config", "SHOW"}, `"config SHOW" is not a command. Did you mean 'show'?` + "\nRun 'git dst help config' to list them"},
		{[]string{"git-hok"}, `"git-hok" is not a command.` + "\nRun 'git dst help' to list them"}, // a hidden one is never offered
	} {
		_, _, _, err := find(c.args)
		if err == nil {
			t.Fatalf("%q is a command", c.args)
		}
		if got := fault.ReportOf(err).Message; got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestTheArgumentsOfDiffAreSortedAsGitWould(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, file := range []string{"here", "3f9a1c07"} {
		if err := os.WriteFile(file, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for want, args := range map[string][]string{
		"[lexer] [--stat] [here *.go]": {"lexer", "--stat", "here", "*.go"},
		"[3f9a1c07] [-S here] []":      {"3f9a1c07", "-S", "here"},
		"[] [] [gone -w]":              {"--", "gone", "-w"},
	} {
		if got := fmt.Sprint(splitDiffArguments(args)); got != want {
			t.Errorf("%q: got %s, want %s", args, got, want)
		}
	}
}
