package hookscripts_test

import (
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"git-dst/flows/review/hookscripts"
)

// tree is the files of a work tree at /top, by their paths from there.
type tree map[string]string

func (t tree) Versions(file string) []string {
	if text, ok := t[strings.TrimPrefix(file, "/top/")]; ok {
		return []string{text}
	}
	return nil
}

func (t tree) Glob(pattern string) (files []string) {
	for name := range t {
		if doublestar.MatchUnvalidated(pattern, "/top/"+name) {
			files = append(files, "/top/"+name)
		}
	}
	return files
}

// check fails unless found names a hook for each file of yes, and for none of no.
func check(t *testing.T, found func(file string) string, yes, no string) {
	t.Helper()
	for file := range strings.FieldsSeq(yes) {
		if found(file) == "" {
			t.Errorf("%s is not found", file)
		}
	}
	for file := range strings.FieldsSeq(no) {
		if by := found(file); by != "" {
			t.Errorf("%s is found, through %s", file, by)
		}
	}
}

func TestWhatAHookRuns(t *testing.T) {
	files := tree{
		"outer.sh":     "sh inner.sh",
		"loop.sh":      "./loop.sh",
		"lint.py":      "from tools import helper\nsubprocess.run(['sh', 'spawned.sh'])",
		"lint.js":      "require('./rules')",
		"Makefile":     "include more.mk\nTOOL = ./tool\nlint: first\n\t@$(TOOL)\nfirst:\n\t./first\nrelease:\n\t./release\n",
		"justfile":     "lint:\n  ./just-lint\n",
		"package.json": `{"scripts": {"prelint": "./before", "lint": "./during", "deploy": "./deploy"}, "lint-staged": {"*.js": "./staged"}}`,
	}
	for _, c := range []struct{ hook, runs, not string }{
		{"./outer.sh README", "outer.sh inner.sh", "README"},
		{"./loop.sh", "loop.sh", ""},
		{"sh -n outer.sh; node --check lint.js; command -v ./tool", "", "outer.sh lint.js tool"},
		{"if false; then ./a; else bash -ec './b'; fi; eval ./c; sh <d", "a b c d", ""},
		{`. "$(dirname "$0")/shared"; "${0%/*}/beside"`, "hooks/shared hooks/beside", "shared"},
		{`"$(git rev-parse --show-toplevel)/a"; ${TOOL:-./b}; "$PWD/c"; "$UNKNOWN/d"`, "a b c d", "e"},
		{`for f in checks/*.sh; do sh "$f"; done; list=(./a ./b); "${list[0]}"`, "checks/new.sh a", "checks/data.txt"},
		{`find checks -name '*.sh' -exec sh {} \; ; ls more/* | xargs sh; ls last/* | while read f; do "$f"; done`, "checks/deep/a.sh more/a last/a", "checks/a.txt"},
		{"cd sub && ./a; run-parts parts; awk -f a.awk data; go run ./gen", "sub/a parts/one a.awk gen/main.go", "data"},
		{"PATH=bin:$PATH; tool", "bin/tool", "bin/other"},
		{"env A=1 timeout 5s ./a; uv run b.py", "a b.py", ""},
		{"python3 lint.py data.py; python -m pkg.mod", "lint.py tools/helper.py spawned.sh pkg/__init__.py pkg/mod.py", "data.py"},
		{"node -r ./first.js lint.js data.js; eslint .", "first.js lint.js rules.js web/eslint.config.mjs", "data.js"},
		{"make lint", "Makefile more.mk tool first", "release"},
		{"make; just lint", "tool justfile just-lint", "release"},
		{"npm run lint", "package.json before during", "deploy"},
		{"npx lint-staged", "staged .lintstagedrc.json", "during"},
		{"foreach f (a b)\n./a", "a", ""},
		{"./linked/dir/a", "linked Linked/Dir/A", "linked/other"},
	} {
		t.Run(c.hook, func(t *testing.T) {
			files["hooks/pre-commit"] = c.hook
			scan := hookscripts.New("/top", files, "/usr/bin")
			scan.Hook("/top/hooks/pre-commit")
			check(t, scan.Runs, c.runs, c.not)
		})
	}
}

func TestWhatATestSuiteMayRun(t *testing.T) {
	for _, c := range []struct{ command, may, not string }{
		{"python -m pytest -q", "a.py src/b.py", "README.md"},
		{"go vet ./...", "", "main.go"},
		{"go test ./...", "deep/main.go", "go.sum"},
		{"cargo check", "build.rs", "src/main.rs"},
	} {
		scan := hookscripts.New("/top", tree{}, "")
		scan.Command("a hook", c.command)
		check(t, scan.Tests, c.may, c.not)
		check(t, scan.Runs, "", c.may)
	}
}

func TestHookManagersRunOnlyTheWantedHooks(t *testing.T) {
	scan := hookscripts.New("/top", tree{
		"lefthook.yml": "extends: [more.toml]\nrc: ./rc\npre-commit:\n  jobs:\n  - {root: web, run: ./lint}\npre-push:\n  commands:\n    a: {run: ./push}\n",
		"more.toml":    "[[pre-commit.jobs]]\nrun = './extended'\n",
		".pre-commit-config.yaml": "repos:\n- hooks:\n  - {entry: script.sh, language: script, stages: [commit]}\n" +
			"  - {entry: sh, args: [argument.sh]}\n  - {entry: ./late, stages: [push]}\n",
	}, "")
	wanted := func(hook string) bool { return hook == "pre-commit" }
	scan.Lefthook(wanted)
	scan.PreCommit(wanted)
	check(t, scan.Runs, "more.toml rc web/lint extended .lefthook/pre-commit/a script.sh argument.sh", "lint push .lefthook/pre-push/a late")
}
