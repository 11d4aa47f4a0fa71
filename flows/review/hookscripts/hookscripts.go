// Package hookscripts works out which files of a work tree Git's hooks and drivers would run, by reading
// them and whatever they call. It runs nothing, and where a script may do one of several things it assumes all.
package hookscripts

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Files is what a scan reads. Paths are absolute.
type Files interface {
	// Versions returns each content that a file has or is about to have.
	Versions(file string) []string
	// Glob returns the files that match a pattern in any version.
	Glob(pattern string) []string
}

// Scan collects what is run, starting from hooks and commands.
type Scan struct {
	root     string
	files    Files
	searched []string // the directories of PATH that are in the work tree
	scripts  []found
	suites   []found
	seen     map[string]bool
}

// found is a pattern of files that are run, from the top of the work tree and in lower case.
type found struct{ pattern, by string }

// New returns an empty scan of the work tree at root, for programs that have searchPath as their PATH.
func New(root string, files Files, searchPath string) *Scan {
	s := &Scan{root: root, files: files, seen: map[string]bool{}}
	s.search(root, searchPath)
	return s
}

// Hook adds what the hook in file runs.
func (s *Scan) Hook(file string) {
	s.place(strings.TrimPrefix(file, s.root+"/")).run(file)
}

// Command adds what a shell command runs. It is known to the user as by.
func (s *Scan) Command(by, command string) { s.place(by).shell(command) }

// Runs names the hook or setting that runs a file of the work tree as a script, or returns "".
func (s *Scan) Runs(file string) string { return match(s.scripts, file) }

// Tests names the hook whose test suite or build may run a file of the work tree, or returns "".
func (s *Scan) Tests(file string) string { return match(s.suites, file) }

// match also takes a link in the place of a directory above a script for that script.
func match(all []found, file string) string {
	file = strings.ToLower(file)
	for _, f := range all {
		if f.pattern == file || strings.HasPrefix(f.pattern, file+"/") || doublestar.MatchUnvalidated(f.pattern, file) {
			return f.by
		}
	}
	return ""
}

func (s *Scan) search(dir, searchPath string) {
	for entry := range strings.SplitSeq(searchPath, ":") {
		if entry = resolve(dir, entry); !strings.Contains(entry, unknown) && strings.HasPrefix(entry, s.root+"/") && !slices.Contains(s.searched, entry) {
			s.searched = append(s.searched, entry)
		}
	}
}

// first reports whether this is the first time that something is looked at.
func (s *Scan) first(key ...string) bool {
	const most = 10_000 // a script can name itself in ever new ways
	joined := strings.Join(key, "\x00")
	if s.seen[joined] || len(s.seen) > most {
		return false
	}
	s.seen[joined] = true
	return true
}

// place is where a command runs.
type place struct {
	*Scan
	by     string              // the hook or setting that led here
	dirs   []string            // each directory that may be the current one
	values map[string][]string // each value that a variable may have
}

func (s *Scan) place(by string) *place {
	return &place{Scan: s, by: by, dirs: []string{s.root}, values: map[string][]string{}}
}

// in returns the place of a child process that starts in dir.
func (p *place) in(dir string) *place {
	child := p.place(p.by)
	child.dirs = p.paths(cmp.Or(dir, "."))
	for name, values := range p.values {
		child.values[name] = slices.Clone(values)
	}
	return child
}

// paths returns the patterns of the files that a word may name. There are none if all of it is unknown.
func (p *place) paths(word string) (patterns []string) {
	if strings.Trim(strings.TrimPrefix(word, p.root), unknown+"/.*") == "" && strings.Contains(word, unknown) {
		return nil
	}
	if rest, ok := strings.CutPrefix(word, unknown+"/"); ok { // most such directories are the top, or the script's own
		patterns = []string{resolve(p.root, rest)}
		for _, script := range p.values["0"] {
			patterns = append(patterns, resolve(path.Dir(script), rest))
		}
	} else {
		for _, dir := range p.dirs {
			patterns = append(patterns, resolve(dir, word))
		}
	}
	for i := range patterns {
		patterns[i] = strings.ReplaceAll(patterns[i], unknown, "*")
	}
	return distinct(patterns)
}

// use marks the files that word names as run, and calls read for each version of each.
func (p *place) use(word, as string, read func(file, text string)) {
	for _, pattern := range p.paths(word) {
		if inside, ok := strings.CutPrefix(pattern, p.root+"/"); ok && p.first("mark", inside) {
			p.scripts = append(p.scripts, found{strings.ToLower(inside), p.by})
		}
		if read == nil {
			continue
		}
		for _, file := range p.files.Glob(pattern) {
			if p.first(append([]string{as, file}, p.dirs...)...) {
				for _, text := range p.files.Versions(file) {
					read(file, text)
				}
			}
		}
	}
}

func resolve(dir, name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

// distinct returns the first few different values: each use of a variable multiplies them.
func distinct(values []string) (some []string) {
	const most = 32
	for _, value := range values {
		if len(some) < most && !slices.Contains(some, value) {
			some = append(some, value)
		}
	}
	return some
}
