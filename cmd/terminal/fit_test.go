package terminal_test

import (
	"testing"

	"git-dst/cmd/terminal"
)

func TestFit(t *testing.T) {
	for line, want := range map[string]string{"abcde": "abcde", "abcdef": "abcd…", "日本語": "日本…", "a日本語": "a日…"} {
		if got := terminal.Fit(line, 5); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}
