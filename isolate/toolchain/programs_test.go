package toolchain_test

import (
	"strings"
	"testing"

	"git-dst/isolate/toolchain"
)

func TestPrograms(t *testing.T) {
	for command, want := range map[string]string{
		`PYTHONPATH=src python3 -m unittest`:      "python3",
		`cd web && npm test | tee log && npm run`: "npm tee",
		`set -e; (cd a; make); { "go" vet; }`:     "make go",
		`./run.sh && 'car'go test`:                "./run.sh cargo",
		`[ -f x ] && echo yes`:                    "",
		`gotestsum || go test`:                    "",
		`test -f x && lint; make`:                 "make",
		`if has lint; then lint; fi; make`:        "make",
		`! forbidden; server & make`:              "make",
		`make; . .venv/bin/activate && pytest`:    "make",
		`PATH=bin:$PATH tool`:                     "",
		`export PATH=bin; tool`:                   "",
		`command -v lint || exit 0; lint`:         "",
		`f() { lint; }; f`:                        "",
		`$CC a.c; ~/bin/x; "$(which y)"; t*`:      "",
		`/usr/bin/cc -o /tmp/a a.c && /tmp/a`:     "/usr/bin/cc",
		`A=b # nothing`:                           "",
		``:                                        "",
	} {
		programs, err := toolchain.Programs(command)
		if got := strings.Join(programs, " "); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", command, got, err, want)
		}
	}
	if _, err := toolchain.Programs(`go test "./...`); err == nil {
		t.Error("an open quote was accepted")
	}
}
