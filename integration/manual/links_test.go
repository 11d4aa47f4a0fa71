package manual

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^```.*?^```$")
	link      = regexp.MustCompile(`\]\(([^):]+)\)`) // one with a colon leaves the checkout
	heading   = regexp.MustCompile(`(?m)^#+ (.*)$`)
	mention   = regexp.MustCompile(`docs/[\w-]+\.md(?:#[\w-]+)?`)
	// GitHub makes an anchor of a heading by dropping these, and putting hyphens for spaces.
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// files returns the paths that match a pattern, from the top of the checkout.
func files(t *testing.T, pattern string) []string {
	t.Helper()
	found, err := fs.Glob(os.DirFS(root), pattern)
	if len(found) == 0 {
		t.Fatalf("nothing matches %s (%v)", pattern, err)
	}
	return found
}

// prose returns a page without its code blocks.
func prose(t *testing.T, page string) string {
	t.Helper()
	return codeBlock.ReplaceAllString(read(t, page), "")
}

// checkTarget reports a file that does not exist, or an anchor that its page lacks.
func checkTarget(t *testing.T, from, file, anchor string) {
	t.Helper()
	if _, err := os.Stat(path.Join(root, file)); err != nil {
		t.Errorf("%s refers to %s, which does not exist", from, file)
		return
	}
	if anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(prose(t, file), -1), func(h []string) bool {
		return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == anchor
	}) {
		t.Errorf("%s refers to %s#%s, but that page has no such heading", from, file, anchor)
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range slices.Concat(files(t, "*.md"), files(t, "docs/*.md")) {
		for _, l := range link.FindAllStringSubmatch(prose(t, page), -1) {
			file, anchor, _ := strings.Cut(l[1], "#")
			if file == "" {
				file = path.Base(page)
			}
			checkTarget(t, page, path.Join(path.Dir(page), file), anchor)
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	readme := read(t, "README.md")
	for _, page := range files(t, "docs/*.md") {
		if !strings.Contains(readme, "]("+page+")") {
			t.Errorf("README.md has no link to %s", page)
		}
	}
}

// sources returns the Go files of the program, without its tests.
func sources(t *testing.T) (found []string) {
	t.Helper()
	for _, layer := range []string{"cmd", "flows", "gitstate", "isolate", "routing"} {
		err := fs.WalkDir(os.DirFS(root), layer, func(file string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(file, ".go") && !strings.HasSuffix(file, "_test.go") && !strings.Contains(file, "/testdata/") {
				found = append(found, file)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return found
}

func TestPagesThatTheProgramNamesExist(t *testing.T) {
	const example = "docs/grammar.md" // in the sample plan, it is a file of the user's
	for _, source := range sources(t) {
		for _, target := range mention.FindAllString(read(t, source), -1) {
			if file, anchor, _ := strings.Cut(target, "#"); file != example {
				checkTarget(t, source, file, anchor)
			}
		}
	}
}
