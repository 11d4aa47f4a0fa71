// Package shell tells what a command line would read and write, without running it.
//
// It reports only what the text makes certain. What an interpreter, a build or a
// formatter does is left for Git to find afterwards, so that no harmless command
// is taken for a write.
package shell

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Effects is what a command line does. Paths are absolute.
type Effects struct {
	Reads    []string   // files and directories whose content is shown
	Writes   []string   // files and directories that are changed or removed
	Sweeps   []string   // directories in which files are edited that the text does not name
	Commands [][]string // each program with its arguments, less wrappers such as env; git VERB is git-VERB
}

// Place is where a command line runs.
type Place struct {
	Dir  string
	Root string            // the top of the work tree
	Env  map[string]string // any other variable is unknown
}

// Analyze returns the effects of a Bash command line. It looks at the file system
// to expand globs and to read patches.
func Analyze(command string, at Place) Effects {
	s := &state{analysis: &analysis{root: at.Root}, dir: at.Dir, vars: variables{}}
	maps.Copy(s.vars, at.Env)
	s.script(command)
	return s.Effects
}

// unknown stands in a word for text that only running the command would tell.
const unknown = "\uFFFD"

// Known reports whether the text of the command line tells all of a word.
func Known(word string) bool { return !strings.Contains(word, unknown) }

// path makes word absolute.
func (s *state) path(word string) string {
	if filepath.IsAbs(word) || strings.HasPrefix(word, unknown) {
		return filepath.Clean(word)
	}
	if !Known(s.dir) {
		return unknown
	}
	return filepath.Join(s.dir, word)
}

// note adds to effects those of words that certainly name a file.
func (s *state) note(effects *[]string, words ...string) {
	for _, word := range words {
		path := s.path(word)
		certain := word != "" && word != "-" && Known(word) && Known(path)
		if certain && !strings.HasPrefix(path, "/dev/") && len(*effects) < mostPaths && !slices.Contains(*effects, path) {
			*effects = append(*effects, path)
		}
	}
}

func (s *state) read(words ...string)  { s.note(&s.Reads, words...) }
func (s *state) write(words ...string) { s.note(&s.Writes, words...) }

// edit is write for programs whose only use is to change source, and so count
// even when their files are unknown.
func (s *state) edit(words ...string) {
	s.write(words...)
	for _, word := range words {
		if fixed, _, open := strings.Cut(word, unknown); open {
			s.note(&s.Sweeps, filepath.Dir(fixed))
		}
	}
}
