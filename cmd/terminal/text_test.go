package terminal_test

import (
	"encoding/json"
	"strings"
	"testing"

	"git-dst/cmd/terminal"
)

func TestTextIsMadeInert(t *testing.T) {
	for text, want := range map[string]string{
		"plain\ttext\r\n日本語\n":  "plain\ttext\r\n日本語\n",
		"\x1b[2Jgone\rover":     `\x1b[2Jgone\rover`,
		"gnp\u202e.exe \xff":    `gnp\u202e.exe \xff`,
		"a::b\n  ::error::oops": "a::b\n  " + `\x3a:error::oops`,
		"see ##[error]oops":     `see #\x23[error]oops`,
	} {
		if got := terminal.Text(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	if got, want := terminal.Line("a\nb\tc"), `a\nb\tc`; got != want {
		t.Errorf("as a line: got %q, want %q", got, want)
	}
}

func TestInertJSONDecodesToTheSame(t *testing.T) {
	const text = "##[error] \u202e \u009b \x7f"
	encoded, _ := json.Marshal(text)
	inert := terminal.JSON(string(encoded))
	var decoded string
	if err := json.Unmarshal([]byte(inert), &decoded); err != nil || decoded != text {
		t.Errorf("%s decodes to %q (%v)", inert, decoded, err)
	}
	if strings.ContainsAny(inert, "\u202e\u009b\x7f") || strings.Contains(inert, "##") {
		t.Errorf("%q is not inert", inert)
	}
}

func TestFit(t *testing.T) {
	for line, want := range map[string]string{"abcde": "abcde", "abcdef": "abcd…", "日本語": "日本…", "a日本語": "a日…"} {
		if got := terminal.Fit(line, 5); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}
