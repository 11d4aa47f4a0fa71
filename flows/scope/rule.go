package scope

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Rule picks files to withhold. It covers what it would as an entry, and what it
// would in a .gitignore: a bare name stands for that name at any depth, a leading
// slash for the top, and a glob that matches a directory for all in it.
type Rule struct {
	entries Scope
	name    string // if it is a bare name
}

// CleanRule returns the canonical text of a rule.
func CleanRule(text string) (string, error) {
	text = Slashed(text)
	start := ""
	if strings.HasPrefix(text, "/") {
		start, text = "/", "."+text
	}
	entry, err := Clean(text)
	if start == "" && IsBare(entry) && !IsBare(text) {
		start = "./"
	}
	return start + entry, err
}

// NewRule returns the rule for a canonical text. An absolute path may lead into any of the work trees.
func NewRule(text string, workTrees ...string) Rule {
	var r Rule
	if IsBare(text) {
		r.name = strings.TrimSuffix(text, "/")
	}
	readings := []string{"./" + text}
	for _, root := range workTrees {
		readings = append(readings, Under(root, text))
	}
	for _, reading := range readings {
		if entry, err := Clean(reading); err == nil {
			r.entries = append(r.entries, entry, strings.TrimSuffix(entry, "/")+"/")
		}
	}
	slices.Sort(r.entries)
	r.entries = slices.Compact(r.entries)
	return r
}

// Covers reports whether r picks file.
func (r Rule) Covers(file string) bool {
	if r.name != "" {
		for part := range strings.SplitSeq(file, "/") {
			if part == r.name || doublestar.MatchUnvalidated(r.name, part) {
				return true
			}
		}
	}
	return r.entries.Covers(file)
}

// Paths returns what r stands for as paths from the top.
func (r Rule) Paths() Scope { return r.entries }

// IsBare reports whether text is one name, with no directory before it.
func IsBare(text string) bool {
	name := strings.TrimSuffix(text, "/")
	return name != "" && name != "." && name != ".." && !strings.Contains(name, "/")
}

// Slashed returns a typed path with slashes between its names, and ~ spelt out.
func Slashed(typed string) string {
	typed = strings.ReplaceAll(strings.TrimSpace(typed), `\`, "/")
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(typed, "~/") {
		return filepath.ToSlash(home) + typed[1:]
	}
	return typed
}

// Under returns an absolute path as one from root, starting with a dot, if it leads there. Any other stays as it is.
func Under(root, name string) string {
	for dir := path.Clean(name); path.IsAbs(dir) && dir != "/"; dir = path.Dir(dir) {
		if resolved, _ := filepath.EvalSymlinks(dir); resolved == root {
			return "." + strings.TrimPrefix(path.Clean(name), dir)
		}
	}
	return name
}
