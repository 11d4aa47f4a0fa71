//go:build unix

package tool

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"git-dst/isolate/wire"
)

func inUTF16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func call(t *testing.T, tool, arguments string) string {
	answer, _ := Set{Names: Names(false), Limit: 10_000}.Call(t.Context(), wire.FunctionCall{Name: tool, Arguments: arguments})
	return answer
}

func TestAFileKeepsItsEncoding(t *testing.T) {
	const (
		western  = "caf\xE9 = 1\r\nna\xEFve = 2\r\n"
		shiftJIS = "\x95\x5C = 1\n" // the second byte of 表 is a backslash
	)
	little := func(text string) string { return inUTF16(unicode.LittleEndian, text) }
	big := func(text string) string { return inUTF16(unicode.BigEndian, text) }
	for _, test := range []struct{ name, before, tool, arguments, answer, after string }{
		{"bytes are shown", western, Read, `{"path":"f"}`, "for the byte.]\n1\tcaf⟨E9⟩ = 1\n", ""},
		{"bytes are found", western, Search, `{"pattern":"= 2"}`, "f:2:na⟨EF⟩ve = 2", ""},
		{"bytes are suggested", western, Edit, `{"path":"f","old":"cafe = 1","new":"x"}`, "1\tcaf⟨E9⟩ = 1", ""},
		{"ASCII is edited", western, Edit, `{"path":"f","old":"= 1","new":"= 3"}`, "Edited", "caf\xE9 = 3\r\nna\xEFve = 2\r\n"},
		{"bytes are edited", western, Edit, `{"path":"f","old":"caf⟨E9⟩","new":"th⟨e9⟩ \\xE9"}`, "Edited", "th\xE9 \\xE9 = 1\r\nna\xEFve = 2\r\n"},
		{"UTF-8 is not mixed in", western, Edit, `{"path":"f","old":"1","new":"thé"}`, "'é' cannot be stored", ""},
		{"UTF-8 does not take over", western, Write, `{"path":"f","content":"café = 1\n"}`, "'é' cannot be stored", ""},
		{"letters are not replaced", western, Write, `{"path":"f","content":"caf\ufffd = 1\n"}`, "cannot be stored", ""},
		{"a character is not split", shiftJIS, Edit, `{"path":"f","old":"\\","new":"/"}`, "middle of a character", ""},
		{"a stray byte stays", "é \xFF 1", Edit, `{"path":"f","old":"1","new":"é"}`, "Edited", "é \xFF é"},
		{"UTF-8 is taken literally", "é", Write, `{"path":"f","content":"⟨E9⟩"}`, "Wrote", "⟨E9⟩"},
		{"UTF-16 is read", little("é\r\n😀\r\n"), Read, `{"path":"f"}`, "1\té\n2\t😀\n", ""},
		{"UTF-16 is searched", big("one\ntwo\n"), Search, `{"pattern":"^(one|two)"}`, "f:1:one\nf:2:two\n", ""},
		{"UTF-16 is edited", little("a\r\nb\r\n"), Edit, `{"path":"f","old":"a\nb","new":"é\n😀"}`, "Edited", little("é\r\n😀\r\n")},
		{"UTF-16 is written", big("a\n"), Write, `{"path":"f","content":"é\n"}`, "byte order mark", big("é\n")},
		{"broken UTF-16 is left", little("a") + "\x00\xD8", Edit, `{"path":"f","old":"a","new":"b"}`, "binary", ""},
		{"UTF-16 without a mark is left", "a\x00\n\x00", Write, `{"path":"f","content":"b\n"}`, "remove it first", ""},
		{"UTF-32 is left", "\xFF\xFE\x00\x00a\x00\x00\x00", Write, `{"path":"f","content":"b\n"}`, "remove it first", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := errors.Join(os.WriteFile("f", []byte(test.before), 0o644), exec.Command("git", "init").Run()); err != nil {
				t.Fatal(err)
			}
			if answer := call(t, test.tool, test.arguments); !strings.Contains(answer, test.answer) {
				t.Errorf("got %q, want %q", answer, test.answer)
			}
			if got, _ := os.ReadFile("f"); string(got) != cmp.Or(test.after, test.before) {
				t.Errorf("the file is %q", got)
			}
		})
	}
}

func TestWritingWhatWasReadChangesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	rapid.Check(t, func(r *rapid.T) {
		line := "a" + string(rapid.SliceOf(rapid.ByteRange(' ', 0xFF)).Draw(r, "line"))
		before := line + "\n"
		if utf8.ValidString(line) && rapid.Bool().Draw(r, "UTF-16") {
			before = inUTF16(unicode.LittleEndian, before)
		}
		if err := os.WriteFile("f", []byte(before), 0o644); err != nil {
			r.Fatal(err)
		}
		_, shown, _ := strings.Cut(call(t, Read, `{"path":"f"}`), "1\t")
		arguments, _ := json.Marshal(map[string]string{"path": "f", "content": shown})
		answer := call(t, Write, string(arguments))
		if after, _ := os.ReadFile("f"); string(after) != before || !strings.HasPrefix(answer, "Wrote") {
			r.Fatalf("%q became %q: %s", before, after, answer)
		}
	})
}
