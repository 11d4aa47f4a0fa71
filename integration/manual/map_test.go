package manual

import (
	"path"
	"regexp"
	"slices"
	"testing"
)

var (
	mapRow = regexp.MustCompile("(?m)^\\|[^|]*\\| `([a-z/-]+)` \\| \\w")
	// A path of the checkout, in backquotes or as an argument of a command.
	sourcePath = regexp.MustCompile("(?:`|\\./|=)((?:cmd|flows|gitstate|isolate|routing|integration)/[\\w/-]*(?:\\.\\w+)?)")
)

func TestTheMapHasEveryPackage(t *testing.T) {
	var mapped, packages []string
	for _, row := range mapRow.FindAllStringSubmatch(read(t, "docs/architecture.md"), -1) {
		mapped = append(mapped, row[1])
	}
	for _, source := range slices.Concat(sources(t), files(t, "integration/*/*.go")) {
		packages = append(packages, path.Dir(source))
	}
	slices.Sort(packages)
	for _, name := range slices.Compact(packages) {
		if !slices.Contains(mapped, name) {
			t.Errorf("the map in docs/architecture.md has no row for %s", name)
		}
	}
}

func TestPathsThatPagesNameExist(t *testing.T) {
	for _, page := range append(files(t, "docs/*.md"), "README.md") {
		for _, named := range sourcePath.FindAllStringSubmatch(read(t, page), -1) {
			checkTarget(t, page, named[1], "")
		}
	}
}
