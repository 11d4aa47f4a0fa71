package syntax

import (
	"strings"
	"testing"
)

func TestMarksSkipStringsAndComments(t *testing.T) {
	for text, want := range map[string]string{
		"a.b = [1, 2] # c, d = e\n": ".=[,]#\n",
		`a = "\",[" # x`:            "=#",
		`a = '\', b`:                "=,",
		"a = '''\n[x]'''', b":       "=,",
		`a = "never closed, =`:      "=",
	} {
		var got []byte
		for m := range Marks(text) {
			got = append(got, m.Char)
		}
		if string(got) != want {
			t.Errorf("%q has the marks %q, want %q", text, got, want)
		}
	}
}

func TestDepthIsBounded(t *testing.T) {
	for text, tooDeep := range map[string]bool{
		"a = " + strings.Repeat("[", maxDepth):        false,
		"a = " + strings.Repeat("[", maxDepth+1):      true,
		strings.Repeat("a.", maxDepth) + "a = 1":      true,
		"a = [" + strings.Repeat("1.5, ", 99) + "]":   false,
		"a = '" + strings.Repeat("[.", 99) + "' # [[": false,
	} {
		if err := CheckDepth(text); (err != nil) != tooDeep {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAHintIsAboutItsOwnLine(t *testing.T) {
	const text = "a = 1\r\nb = “x”\r\n"
	if first, second := Hint(text, 1), Hint(text, 2); first != "" || !strings.Contains(second, "typographic quote") {
		t.Errorf("the hints are %q and %q", first, second)
	}
}
