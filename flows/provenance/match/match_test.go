package match

import (
	"context"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"git-dst/flows/provenance/receipt"
	"git-dst/gitstate/git"
	"git-dst/gitstate/history"
	"git-dst/gitstate/object"
)

// In these tests a file is its lines between bars, and a line that ends in * is, or should be found to be, the worker's.

type files map[string]string

type fixture struct {
	*testing.T
	history *history.History
	store   object.Store
}

func newFixture(t *testing.T) fixture {
	dir := filepath.Join(t.TempDir(), "repo")
	if out, err := exec.Command("git", "init", "--quiet", "--bare", "--object-format=sha1", dir).CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	f := fixture{t, history.Open(git.Private(dir)), object.Open(dir, object.SHA1)}
	t.Cleanup(func() { _, _ = f.history.Close(), f.store.Close() })
	return f
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) tree(content files) object.ID {
	edits := object.Edits{}
	for path, lines := range content {
		id, err := f.store.Write(object.BlobKind, []byte(strings.NewReplacer("|", "\n", "*", "").Replace(lines)+"\n"))
		f.must(err)
		edits[path] = object.Entry{Mode: object.Regular, ID: id}
	}
	edits["README"] = object.Entry{Mode: object.Regular, ID: f.blob("readme")}
	tree, err := object.Edit(f.store, "", edits)
	f.must(err)
	return tree
}

func (f fixture) blob(content string) object.ID {
	id, err := f.store.Write(object.BlobKind, []byte(content))
	f.must(err)
	return id
}

func (f fixture) receipt(before, after files) *receipt.Record {
	described, err := receipt.Describe(context.Background(), f.history, f.tree(before), f.tree(after))
	f.must(err)
	r, err := receipt.Receipt{Task: "t/main", Author: receipt.Worker, Checks: receipt.Checks{Outcome: receipt.Unchecked}, Files: described}.Seal("")
	f.must(err)
	return r
}

// credited returns commit with stars on the lines that it brings of r.
func (f fixture) credited(r *receipt.Record, expected bool, parent, commit files) files {
	edits, err := f.history.Edits(f.Context(), f.tree(parent), f.tree(commit))
	f.must(err)
	s := &Subject{Texts: receipt.NewTexts(f.store), Has: func(path string) bool { return commit[path] != "" }}
	for _, e := range edits {
		s.Changes = append(s.Changes, e.Change)
	}
	pointed, others := []*receipt.Record{r}, []*receipt.Record{r}
	if !expected {
		pointed = nil
	}
	claims, err := s.Claims(pointed, others)
	f.must(err)
	got := files{}
	for path, content := range commit {
		lines := strings.Split(strings.ReplaceAll(content, "*", ""), "|")
		for _, c := range claims {
			for _, p := range c.Parts {
				for _, n := range p.Brought {
					if p.Change.Path == path {
						lines[p.Lines[n]-1] += "*"
					}
				}
			}
		}
		got[path] = strings.Join(lines, "|")
	}
	return got
}

func TestOneFile(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct {
		name, before, after, parent, commit string
		expected                            bool
	}{
		{"as accepted", "a|}", "a|}||b|}", "a|}", "a|}|*|b*|}*", false},
		{"on a changed file", "a|}", "a|}||b|}", "z|}||a|}", "z|}||a|}|*|b*|}*", false},
		{"a line edited", "a", "a|b|c|}||d|}", "a", "a|b*|C|}*|*|d*|}*", true},
		{"a block added after it", "a", "a|b|}", "a", "a|b*|}*||h|}", true},
		{"a block added before it", "a|}", "a|}||b|}", "a|}", "a|}||h|}|*|b*|}*", true},
		{"between two edits", "a", "a|b|c|}||d|e", "a", "a|b*|C|}*|*|D|e*", true},
		{"a stray brace between two edits", "a", "a|b|c|}|d|e", "a", "a|b*|C|}|D|e*", true},
		{"its first block replaced", "a", "a|b|c|d|}||e|}", "a", "a|h|}||e*|}*", true},
		{"only repeated lines", "f|go|g|h", "f|go|g|go|h", "z|f|go|g|h", "z|f|go|g|go*|h", false},
		{"its repeated line left out", "f|go|g|h", "f|go|g|go|h|i", "f|go|g|h", "f|go|g|h|i*", true},
		{"its repeated line typed elsewhere", "f|go|g|h|i|j|k", "f|go|g|go|h|i|j|k", "f|go|g|h|i|j|k", "f|go|g|h|i|j|go|k", true},
		{"its blank left out beside an old one", "a||z", "a||b||z|y", "a||z", "a||z|y*", true},
		{"a block moved", "a|z", "a|b|c|}|z|d|}", "a|z", "d*|}*|a|b*|c*|}*|z", true},
		{"a block copied", "a|z", "a|b|c|z|y", "a|z", "a|b*|c*|z|y*|b|c", true},
		{"old lines that it moved", "a|b|c|d|e", "c|d|e|a|b|n", "a|b|c|d|e", "c|d|e|a|b|n*", false},
		{"already in the parent", "a", "a|b|c", "a|b|c", "a|b|c|h", true},
		{"a little in common, by chance", "a", "a|b|c|d", "a", "a|b|x|y", false},
		{"its one line, in another place", "a|b|c|d|e|f", "a|defer body.Close()|b|c|d|e|f", "a|b|c|d|e|f", "a|b|c|d|e|defer body.Close()|f", false},
		{"one of its lines typed again, long after", "a", "a|b|c|d|e|f", "a|b|c|d", "a|b|c|d|e", false},
		{"edited and added to", "a|z", "a|the first line|c|the second line|z", "a|z", "a|the first line*|C|h|the second line*|h|z", false},
		{"only braces in common", "a", "a|b|}", "a", "a|h|}", true},
	} {
		r := f.receipt(files{"f": c.before}, files{"f": c.after})
		if got := f.credited(r, c.expected, files{"f": c.parent}, files{"f": c.commit})["f"]; got != c.commit {
			t.Errorf("%s: got %s, want %s", c.name, got, c.commit)
		}
	}
}

func TestSeveralFiles(t *testing.T) {
	f := newFixture(t)
	block := func(name, star string) string {
		var lines []string
		for i := range 4 {
			lines = append(lines, fmt.Sprintf("the %s block has line %d%s", name, i, star))
		}
		return strings.Join(lines, "|") + "|}" + star
	}
	r := f.receipt(files{}, files{"a": block("first", "") + "|" + block("second", "")})
	for _, c := range []struct {
		name           string
		parent, commit files
	}{
		{"under another name", files{}, files{"b": block("first", "*") + "|" + block("second", "*") + "|mine"}},
		{"split in two", files{}, files{"a": block("first", "*"), "b": "mine|" + block("second", "*")}},
		{"copied in the same commit", files{}, files{"a": block("first", "*") + "|" + block("second", "*"), "b": block("second", "")}},
		{"renamed later", files{"a": block("first", "") + "|" + block("second", "")}, files{"b": block("first", "") + "|" + block("second", "")}},
		{"split later", files{"a": block("first", "") + "|" + block("second", "")}, files{"a": block("first", ""), "b": block("second", "")}},
	} {
		if got := f.credited(r, true, c.parent, c.commit); !maps.Equal(got, c.commit) {
			t.Errorf("%s: got %q, want %q", c.name, slices.Collect(maps.Values(got)), c.commit)
		}
	}
}
