package plan_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"git-dst/flows/task/plan"
	"git-dst/routing"
)

const sample = `[[deliverables]]
id = "lexer"
brief = """
Write the lexer.
Keep it small."""
scope = "./lexer/"
effort = "medium"
features = {risk = "low"}

[[deliverables]]
brief = "Review it"
needs = "lexer"
`

func read(text string) (plan.Plan, error) { return plan.Read(strings.NewReader(text), routing.Worker) }

func TestEverySpellingGivesTheSamePlan(t *testing.T) {
	want := plan.Plan{Title: "Write the lexer.", Classification: plan.Substantial, Deliverables: []plan.Deliverable{
		{ID: "lexer", Brief: "Write the lexer.\nKeep it small.", Kind: "implementation", Executor: routing.Worker, Scope: plan.List{"lexer/"}, Effort: "medium", Features: routing.Features{Risk: "low"}},
		{ID: "2", Brief: "Review it", Kind: "research", Executor: routing.Worker, Needs: plan.List{"lexer"}},
	}}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"TOML":         sample,
		"BOM and CRLF": "\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"UTF-16":       wide,
		"case":         strings.NewReplacer("brief", "Brief", "medium", " Medium ", "low", "LOW ").Replace(sample),
		"JSON": `
			{"deliverables": [{"id": "lexer", "brief": "Write the lexer.\nKeep it small.", "scope": ["lexer/"], "effort": "medium", "features": {"Risk": "low"}},
			{"brief": "Review it", "needs": ["lexer"]}]}`,
	} {
		got, err := read(text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestAllProblemsComeAtOnce(t *testing.T) {
	_, err := read(`{"titel": "x", "deliverables": [
		{"id": "a", "brief": "x", "scope": "src/", "needs": "b", "kind": "magic", "checks": ["if"]},
		{"id": "b", "brief": "x", "scope": "../up", "needs": ["a", "ghost"], "acceptance": 3},
		{"id": "c", "scope": "lib/", "features": {"risk": "huge"}},
		{"id": "d", "brief": "x", "scope": "lib/*.go"},
		{"id": "d", "kind": "security", "executor": "worker"},
		{"id": "e..lock", "brief": "x", "kind": "test"}]}`)
	for _, want := range []string{
		`unknown field "titel"; use one of title,`, `a.kind: "magic" is unknown; use one of implementation,`, `a.checks: "if"`,
		"a needs b needs a", `b.needs: "ghost" is unknown`, `"../up" leaves the project`, "acceptance: has number where a list belongs",
		"c.brief: is missing", "huge", `d.scope: "lib/*.go" overlaps the scope of c`, "d.id: is used twice",
		"security work cannot be delegated", "e..lock.id", "e..lock.scope: is missing",
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("no %q in:\n%v", want, err)
		}
	}
}

func TestOtherFormsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		`[{"brief": "x"}]`:                    "this is a list",
		"// mine\n{}":                         "JSON has no comments",
		"```json\n{}\n```":                    "Markdown fence",
		"# mine\ndeliverables:\n  - brief: x": "YAML",
		"[deliverables]\nbrief = 'x'":         "[[deliverables]]",
		"[deliverables]\nbrief = 'x'\n[deliverables]\nbrief = 'y'": "[[deliverables]]",
		"title = \"x”\n":            "typographic quote",
		"{\n\"title\": \"x”\n}":     "json: line 2: invalid character '\\n' in string literal; the line has a typographic quote",
		"{\n\"title\":\u00a0\"x\"}": "no-break",
		"t\x00=\x001\x00":           "save it as UTF-8",
		"Fix the bug":               "a TOML or JSON object; toml: line 1",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestOrderedScopesMayOverlap(t *testing.T) {
	if _, err := read(`{"deliverables": [{"id": "c", "brief": "x", "scope": ".", "needs": "b"},
		{"id": "b", "brief": "x", "needs": "a"}, {"id": "a", "brief": "x", "scope": "."}]}`); err != nil {
		t.Error(err)
	}
}

func many(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "[[deliverables]]\nbrief = 'x'\nscope = 'dir%d/'\n", i)
	}
	return b.String()
}

func TestLimits(t *testing.T) {
	for want, text := range map[string]string{
		"the limit is 1000":   many(plan.MaxDeliverables + 1),
		"larger than 4 MiB":   strings.Repeat(" ", plan.MaxBytes+1),
		"the limit is 5000":   "[[deliverables]]\nscope = [" + strings.Repeat("'a',", 5001) + "]",
		"more than 16 levels": "a = " + strings.Repeat("{a = ", 100_000),
		"not UTF-8":           "title = 'caf\xe9'",
		"json: line 2":        "{\n,}",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkReadLargest(b *testing.B) {
	text := many(plan.MaxDeliverables)
	for b.Loop() {
		if _, err := read(text); err != nil {
			b.Fatal(err)
		}
	}
}

// A plan that was accepted is canonical: completing it again finds nothing to say,
// and it is read back as it is written.
func FuzzRead(f *testing.F) {
	f.Add(sample)
	f.Add(`{"deliverables":[{"brief":"x","scope":"*.go"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := read(text); err == nil {
			if problems := p.Complete(routing.Worker); len(problems) > 0 {
				t.Error(problems)
			}
			if again, err := read(string(p.TOML())); err != nil || !bytes.Equal(again.TOML(), p.TOML()) {
				t.Errorf("%s\nreads back as\n%s\n%v", p.TOML(), again.TOML(), err)
			}
		}
	})
}
