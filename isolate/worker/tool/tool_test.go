//go:build unix

package tool

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"

	"git-dst/isolate/wire"
)

const source = "func a() {\n\treturn 1\n}\n\nfunc b() {\n\treturn 1\n}\n"

func TestCalls(t *testing.T) {
	crlfSource := strings.ReplaceAll(source, "\n", "\r\n")
	for _, test := range []struct {
		tool, arguments, answer string
		before, after           string // of the file f; empty: source, and unchanged
	}{
		{tool: "read", arguments: `{"path":"f","offset":5,"limit":2,"invented":1}`, answer: "5\tfunc b() {\n6\t\treturn 1\n[7 lines in all; go on with offset 7]\n[Ignored, since read has no such argument: invented]"},
		{tool: "write", arguments: `{"path":"f","content":"more","append":true}`, answer: `Error: there is no argument "append". Nothing was done`},
		{tool: "exec_command", arguments: `{"cmd":"rm f","workdir":"sub"}`, answer: `Error: there is no argument "workdir"`},
		{tool: "shell", arguments: `{"command":"echo hi","description":"Greet"}`, answer: "hi\n"},
		{tool: "Read", arguments: `{"file_path":"f","offset":"7"}`, answer: "7\t}"},
		{tool: "read", arguments: `"{\"path\":\"f\"}"`, answer: "1\tfunc a"},
		{tool: "read", arguments: `{"arguments":{"path":"f"}}`, before: bom + "one\r\n", answer: "1\tone\n"},
		{tool: "search", arguments: `{"pattern":"(?i)RETURN \\d"}`, answer: "f:2:"},
		{tool: "edit", arguments: `{"path":"f","old_string":"1","new_string":"2","replace_all":"True"}`, answer: "Edited", after: strings.ReplaceAll(source, "1", "2")},
		{tool: "write", arguments: "{\n\"path\":\"f\",\"content\":\"a\\\"\n\tb\\\\\"\n}", answer: "Wrote f.", after: "a\"\n\tb\\"},
		{tool: "write", arguments: `{"path":"f","content":"12"}`, answer: "Wrote f.", after: "12"},
		{"write", `{"path":"f","content":"a\nb\n"}`, "CRLF", bom + crlfSource, bom + "a\r\nb\r\n"},
		{tool: "read", arguments: `{"path":"f"}`, before: strings.Repeat("0123456789\n", 500), answer: "[500 lines in all; go on with offset 65]"},
		{tool: "read", arguments: `{"path":"f","offset":8}`, answer: "Error: f has only 7 lines"},
		{tool: "read", arguments: `{"path":"f"}`, before: "a\x00b", answer: "binary"},
		{tool: "read", arguments: `{"path":"fifo"}`, answer: "not a regular file"},
		{tool: "read", arguments: `{"path":"."}`, answer: ".git/\nf\n"},
		{tool: "read", arguments: `{"path":"f"`, answer: "not a JSON object"},
		{tool: "read", arguments: `{"name":"f"}`, answer: `"path" is missing`},
		{tool: "read", arguments: `{"path":"f","limit":"two"}`, answer: `"limit" cannot be a string`},
		{tool: "fetch", arguments: `{}`, answer: "The tools are: read, search"},
		{tool: "search", arguments: `{"pattern":"func (b|c)"}`, answer: "f:5:func b() {"},
		{tool: "search", arguments: `{"pattern":"--help"}`, answer: "No matches."},
		{tool: "edit", arguments: `{"path":"f","old":"b() {\n\treturn 1","new":"c() {"}`, answer: "line 5", after: "func a() {\n\treturn 1\n}\n\nfunc c() {\n}\n"},
		{tool: "edit", arguments: `{"path":"f","old":"return 1","new":"x"}`, answer: "2 times, at lines 2, 6"},
		{tool: "edit", arguments: `{"path":"f","old":"1","new":"2","all":true}`, answer: "Edited", after: strings.ReplaceAll(source, "1", "2")},
		{tool: "edit", arguments: `{"path":"f","old":"func b() {\n    return 1","new":""}`, answer: "indentation:\n4\t\n5\tfunc b() {\n6\t\treturn 1\n"},
		{tool: "edit", arguments: `{"path":"f","old":"class Unrelated:","new":""}`, answer: "Nothing in the file resembles it"},
		{tool: "edit", arguments: `{"path":"f","old":"func a"}`, answer: `"new" is missing`},
		{"edit", `{"path":"f","old":"}\n\nfunc","new":"}\nfunc"}`, "Edited", crlfSource, strings.Replace(crlfSource, "\r\n\r\n", "\r\n", 1)},
		{"edit", `{"path":"f","old":"b()","new":"\nb()"}`, "Edited", crlfSource, strings.Replace(crlfSource, "b()", "\r\nb()", 1)},
		{tool: "write", arguments: `{"path":"new/dir/g","content":""}`, answer: "Wrote"},
		{tool: "write", arguments: `{"path":"f","content":"x"}`, answer: "Wrote", after: "x"},
		{tool: "write", arguments: `{"path":"f","content":null}`, answer: `"content" is missing`},
		{tool: "write", arguments: `{"path":"fifo","content":"x"}`, answer: "not a regular file"},
		{tool: "shell", arguments: `{"command":"cat"}`, answer: "(no output)"},
		{tool: "shell", arguments: `{"command":"echo out; echo err >&2; exit 3"}`, answer: "out\nerr\nError: exit status 3"},
		{tool: "shell", arguments: `{"command":"seq 100000"}`, answer: "cut from the middle …]\n99918\n"},
		{tool: "shell", arguments: `{"command":"echo so far; sleep 600","timeout":1}`, answer: "so far\nError: killed after 1 s"},
	} {
		t.Run(test.tool, func(t *testing.T) {
			t.Chdir(t.TempDir())
			before := cmp.Or(test.before, source)
			if err := errors.Join(os.WriteFile("f", []byte(before), 0o644), syscall.Mkfifo("fifo", 0o644), exec.Command("git", "init").Run()); err != nil {
				t.Fatal(err)
			}
			answer, ok := Set{Names: Names(false), Limit: 1000}.Call(t.Context(), Mend(wire.FunctionCall{Name: test.tool, Arguments: test.arguments}))
			if !strings.Contains(answer, test.answer) || ok == strings.Contains(answer, "Error: ") {
				t.Errorf("%s: %q, %t; want %q", test.arguments, answer, ok, test.answer)
			}
			if got, _ := os.ReadFile("f"); string(got) != cmp.Or(test.after, before) {
				t.Errorf("%s left %q", test.arguments, got)
			}
		})
	}
}

func TestBufferKeepsBothEndsInBoundedMemory(t *testing.T) {
	b := NewBuffer(101)
	fmt.Fprint(b, "start")
	for range 10_000 {
		fmt.Fprint(b, "ééé")
	}
	fmt.Fprint(b, "end")
	if got := b.String(); !strings.HasPrefix(got, "start") || !strings.HasSuffix(got, "end") || !utf8.ValidString(got) || len(got) > 200 || cap(b.tail) > 1000 {
		t.Errorf("kept %q in %d bytes", got, cap(b.tail))
	}
	if text := strings.Repeat("é", 5) + "."; Clip(text, len(text)) != text {
		t.Errorf("text that fits became %q", Clip(text, len(text)))
	}
}

func TestMendLeavesAGoodOrHopelessCallAsItCame(t *testing.T) {
	for _, call := range []wire.FunctionCall{
		{Name: Write, Arguments: `{"path": "f", "content": "<a>\u00e9"}`},
		{Name: Read, Arguments: `{"path": "f", "file": "g", "limit": 3, "offset": null}`},
		{Name: Write, Arguments: `{"path": "f", "content": "cut`},
		{Name: Read, Arguments: `null`},
		{Name: "delegate", Arguments: `{"file": "f"}`},
	} {
		if got := Mend(call); got != call {
			t.Errorf("%v became %v", call, got)
		}
	}
}
