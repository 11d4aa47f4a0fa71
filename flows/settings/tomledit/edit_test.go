package tomledit

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/BurntSushi/toml"
	"github.com/google/go-cmp/cmp"

	"git-dst/flows/settings/syntax"
)

// lenient forgives letter case, except in the fourth part of a key.
var lenient = Editor{Canonical: func(key toml.Key) toml.Key {
	key = slices.Clone(key)
	for i := range key {
		if i != 3 {
			key[i] = strings.ToLower(key[i])
		}
	}
	return key
}}

// edits are documents before and after a key is set to "m", or unset.
var edits = []struct{ before, key, set, unset string }{
	{
		"[teams.pair]\nworker = {} # mine\n", "teams.pair.worker.model",
		"[teams.pair]\nworker = {model = \"m\"} # mine\n", "[teams.pair]\nworker = {} # mine\n",
	},
	{
		"[roles]\na = { tools = ['a, b'], Model = 'x', effort = 'low' }\n", "roles.a.model",
		"[roles]\na = { tools = ['a, b'], Model = \"m\", effort = 'low' }\n", "[roles]\na = {tools = ['a, b'], effort = 'low'}\n",
	},
	{
		"roles = {a = {max_depth = 2}, b.model = 'x'}", "roles.b.model",
		"roles = {a = {max_depth = 2}, b.model = \"m\"}", "roles = {a = {max_depth = 2}}",
	},
	{
		"roles = {a = {max_depth = 2}}\n", "roles.b.model",
		"roles = {a = {max_depth = 2}, b.model = \"m\"}\n", "roles = {a = {max_depth = 2}}\n",
	},
	{
		"roles.a = {\n  effort = 'low', # cheap, = fast\n  model = 'x',\n}\n", "roles.a.model",
		"roles.a = {\n  effort = 'low', # cheap, = fast\n  model = \"m\",\n}\n", "roles.a = {\n  effort = 'low', # cheap, = fast\n\n}\n",
	},
	{"[roles]\na.effort = 'low'\n", "roles.a.model", "[roles]\na.effort = 'low'\na.model = \"m\"\n", "[roles]\na.effort = 'low'\n"},
	{"roles.a.effort = 'low'", "roles.a.model", "roles.a.effort = 'low'\nroles.a.model = \"m\"\n", "roles.a.effort = 'low'"},
	{
		"[roles.a-b]\nmodel = 'x'\n[roles.a_b]\nmodel = 'y'\n", "roles.a_b.model",
		"[roles.a-b]\nmodel = 'x'\n[roles.a_b]\nmodel = \"m\"\n", "[roles.a-b]\nmodel = 'x'\n[roles.a_b]\n",
	},
	{
		"[providers.p.models.'a]=b']\r\ncontext = 1\r\n# Next\r\n[providers.p.models.'A]=b']\r\n", `providers.p.models."a]=b"`,
		"# Next\r\n[providers.p.models.'A]=b']\r\n\r\n[providers.p.models]\r\n\"a]=b\" = \"m\"\r\n", "# Next\r\n[providers.p.models.'A]=b']\r\n",
	},
}

func TestEditsReachAKeyHoweverItIsWritten(t *testing.T) {
	for _, c := range edits {
		if got := lenient.Set(c.before, ParseKey(c.key), `"m"`); got != c.set {
			t.Errorf("setting %s in %q:\ngot  %q\nwant %q", c.key, c.before, got, c.set)
		}
		if got := lenient.Unset(c.before, ParseKey(c.key)); got != c.unset {
			t.Errorf("unsetting %s in %q:\ngot  %q\nwant %q", c.key, c.before, got, c.unset)
		}
	}
}

// values returns each value of a document by its canonical key. A plain document
// has no list of tables, and spells each key and table in one way.
func values(text string) (flat map[string]string, plain bool, err error) {
	flat, plain = map[string]string{}, true
	seen := map[string]bool{}
	var visit func(key toml.Key, value any)
	visit = func(key toml.Key, value any) {
		name := lenient.Canonical(key).String()
		_, isList := value.([]map[string]any)
		plain, seen[name] = plain && !isList && !seen[name], true
		table, isTable := value.(map[string]any)
		if !isTable {
			flat[name] += fmt.Sprint(value)
		}
		for part, value := range table {
			visit(append(key, part), value)
		}
	}
	top := map[string]any{}
	_, err = toml.Decode(text, &top)
	visit(nil, top)
	return flat, plain, err
}

// comments returns the lines that are only a comment, outside any value.
func comments(text string) (lines []string) {
	statement := ""
	for line := range strings.Lines(strings.TrimPrefix(text, bom)) {
		if statement += line; !Valid(statement) {
			continue
		}
		if comment := strings.TrimSpace(statement); strings.HasPrefix(comment, "#") {
			lines = append(lines, comment)
		}
		statement = ""
	}
	return lines
}

// Setting or unsetting a key leaves a valid document with every other value and comment.
func FuzzEdit(f *testing.F) {
	for _, c := range edits {
		f.Add(c.before, c.key)
	}
	f.Add("# Mine\nmodel = 'a#b' # why\nchecks = [\n  'one', # first\n]\nprepare = '''\n# text\n[x]\n'''\n\n[sandbox]\nports = [5432]\n", "sandbox.env")
	f.Add(`a = {b = "\"},", c = ''''#''''', d = """\"""x""""", e = ''}`, "a.e")
	f.Add("\ufeff[roles.a]\nmodel = 'x'\n", "model")
	f.Fuzz(func(t *testing.T, text, name string) {
		key := ParseKey(name)
		// Callers refuse deep nesting before they decode, and take off all but one mark of the encoding.
		if syntax.CheckDepth(text) != nil || strings.HasPrefix(text, bom+bom) {
			t.Skip()
		}
		want, plain, err := values(text)
		if err != nil || !plain || key == nil || !utf8.ValidString(text) {
			t.Skip()
		}
		check := func(what, edited string) {
			got, _, err := values(edited)
			if diff := cmp.Diff(want, got) + cmp.Diff(comments(text), comments(edited)); err != nil || diff != "" {
				t.Fatalf("%s %s in %q gives %q: %v\n%s", what, key, text, edited, err, diff)
			}
		}
		maps.DeleteFunc(want, func(other, _ string) bool { return lenient.HasPrefix(ParseKey(other), key) })
		check("unsetting", lenient.Unset(text, key))
		maps.DeleteFunc(want, func(other, _ string) bool { return lenient.HasPrefix(key, ParseKey(other)) })
		want[lenient.Canonical(key).String()] = "m"
		check("setting", lenient.Set(text, key, `"m"`))
	})
}
