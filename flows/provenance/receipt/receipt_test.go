package receipt

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"
)

func sample() Receipt {
	text := NewText([]byte("one\n}\ntwo\n}\n"))
	return Receipt{
		Task: "3f9a1c07/main", Author: Worker, Model: "deepseek-flash", By: "A <a@example.com>",
		Checks: Checks{Outcome: Passed, Runs: []Run{{"go test ./...", true}}},
		Time:   time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC),
		Files:  []File{{Path: "new\nline.go", After: "ab", Hunks: hunks(text, []bool{false, false, false, true, true, false})}},
	}
}

func sealed(t *testing.T, r Receipt) *Record {
	t.Helper()
	record, err := r.Seal("/home/me/project")
	if err != nil {
		t.Fatal(err)
	}
	return record
}

// Other programs read this format, so a change here needs a new Version.
func TestFormat(t *testing.T) {
	const want = `{"dst":1,"receipt":{"task":"3f9a1c07/main","author":"worker","model":"deepseek-flash","checks":{"outcome":"passed","runs":[{"command":"go test ./...","passed":true}]},"verdict":"accepted","by":"A <a@example.com>","time":"2027-01-02T03:04:05Z","files":[{"path":"new\nline.go","after":"ab","hunks":[{"at":0,"marks":"CCcWwC","prints":"AAAAAAAAdpLDrTVA0Qs2qnSlP8TM/nRY0Qs2qnSl////////"}]}]},"id":"d3318426e5dc9b1823ac"}`
	if got := sealed(t, sample()).Line; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestOpensASignedLineOfTheFirstFormat(t *testing.T) {
	r, err := Parse(`{"dst":1,"waiver":{"commit":"cd328b23f142af6332f1d9d27b54318cda3e350b","reason":"Read again","by":"T <t@example.com>","time":"2027-01-02T09:16:43Z"},"id":"fa5b9fd034da3eb85939","signature":"U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg2Th9+IXoOcTEKb0Ja5qy0PxD0dY/iiPuUcoOxugxkMgAAAADZ2l0AAAAAAAAAAZzaGE1MTIAAABTAAAAC3NzaC1lZDI1NTE5AAAAQBKzUAHD8xHrpPDcIrVpYfQt+jMOh7y8vUDTZyY88z89O5wMJ/F6FJMCJOVf6R37AgGaSw00k3ah/QcQ3HD0JQw="}`)
	if err != nil {
		t.Fatal(err)
	}
	if key, err := r.Key(); err != nil || key.String() != "SHA256:ftLyztwxPi6bPTZhZRBvSxbso3mGNylcZQE/XZVIO7o" || r.Waiver.Reason != "Read again" {
		t.Errorf("got %+v, %v", r.Waiver, err)
	}
}

func TestEveryAlterationShows(t *testing.T) {
	record := sealed(t, sample())
	for i := range record.Line {
		altered := []byte(record.Line)
		altered[i] ^= 1
		if _, err := Parse(string(altered)); err == nil {
			t.Errorf("accepted %s", altered)
		}
	}
	if _, err := Parse(`{"dst":2,"receipt":[]}`); !errors.Is(err, ErrVersion) {
		t.Errorf("a later format gave %v", err)
	}
}

func TestSelfContradictionIsRefused(t *testing.T) {
	for name, spoil := range map[string]func(*Receipt){
		"passed with a failed run": func(r *Receipt) { r.Checks.Runs[0].Passed = false },
		"passed with no run":       func(r *Receipt) { r.Checks.Runs = nil },
		"unknown author":           func(r *Receipt) { r.Author = "Worker" },
		"task with a line break":   func(r *Receipt) { r.Task = "a\nb" },
		"more marks than lines":    func(r *Receipt) { r.Files[0].Hunks[0].Marks += "w" },
		"negative line":            func(r *Receipt) { r.Files[0].Hunks[0].At = -1 },
	} {
		r := sample()
		spoil(&r)
		if _, err := r.Seal(""); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

func TestScrub(t *testing.T) {
	for command, want := range map[string]string{
		"go test ./... 2>/dev/null":                           "go test ./... 2>/dev/null",
		"pytest -k 'a/b' tests/unit && sed s/a/b/ x":          "pytest -k 'a/b' tests/unit && sed s/a/b/ x",
		"/home/me/project/.venv/bin/pytest":                   "./.venv/bin/pytest",
		"cd /home/me/project; make":                           "cd .; make",
		"/home/me/project-b/run":                              "…/run",
		"PATH=/home/me/bin:/opt/x/bin make -I/home/me/i":      "PATH=… make -I…/i",
		`sh "/home/me/My Tools/check.sh" ~/notes/a`:           `sh "…/check.sh" …/a`,
		"true&&/home/me/bin/a|/home/me/bin/b":                 "true&&…/a|…/b",
		"cc @/home/me/args -isystem/home/me/i `/opt/x/c`":     "cc @…/args -isystem…/i `…/c`",
		`curl -u me:pw -H "PRIVATE-TOKEN: abc" x`:             `curl -u … -H "PRIVATE-TOKEN: …" x`,
		"echo glpat-0123456789abcdef0123":                     "echo …",
		"HOME=/home/me make":                                  "HOME=… make",
		"API_KEY='a b' GH_TOKEN=x make":                       "API_KEY=… GH_TOKEN=… make",
		"tool --password hunter2 --api-key=k":                 "tool --password … --api-key=…",
		"psql postgres://me:pw@db/test":                       "psql postgres://…@db/test",
		`curl -H "Authorization: Bearer abc" x`:               `curl -H "Authorization: …" x`,
		"echo sk-0123456789abcdef0123":                        "echo …",
		"login npm_" + "k3VbQ9zT7mXw2LpR5cYh8NdJ4sGf6AeU1oKi": "login …",
	} {
		if got := scrubCommand(command, "/home/me/project"); got != want {
			t.Errorf("scrub(%q) = %q, want %q", command, got, want)
		}
	}
}

func TestTextIgnoresHowAFileWasSaved(t *testing.T) {
	clean := NewText([]byte("a := 1\n\nb\n")).Prints
	for _, saved := range []string{"\uFEFFa := 1\r\n\r\nb\r\n", "\ta:=1 \n \nb"} {
		if !slices.Equal(NewText([]byte(saved)).Prints, clean) {
			t.Errorf("%q has other fingerprints", saved)
		}
	}
}

func TestMovedLinesAreNotWritten(t *testing.T) {
	after := NewText([]byte("old\n}\nnew\n}\n"))
	removed := map[Print]bool{after.Prints[1]: true, after.Prints[2]: true}
	if got := hunks(after, written(after, []int{1, 2, 3, 4}, removed))[0].Marks; got != "CCcWwC" {
		t.Errorf("marks = %s", got)
	}
}

func TestTrailers(t *testing.T) {
	id := strings.Repeat("a", idDigits)
	message := "Squash\r\n\r\n    Dst-Task: 1/a " + id + "\r\n* dst-task: 2/b " + id + "\n  Dst-Task: needs internationalization\nSee Dst-Task: 4\nDst-Task: 3/c\nDst-Task: 1/a " + id
	want := []Trailer{{"1/a", ID(id)}, {"2/b", ID(id)}, {Task: "3/c"}}
	if got := Trailers(message); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
