package shell

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// variables are a shell's. Those that it never set are unknown, not empty.
type variables map[string]string

// Get implements [expand.Environ].
func (s *state) Get(name string) expand.Variable {
	value, ok := s.vars[name]
	switch {
	case name == "PWD":
		value = s.dir
	case name == "IFS":
		return expand.Variable{}
	case !ok:
		value = unknown
	}
	return expand.Variable{Set: true, Kind: expand.String, Str: value}
}

// Each implements [expand.Environ].
func (s *state) Each(func(string, expand.Variable) bool) {}

func (s *state) expansion() *expand.Config {
	return &expand.Config{
		Env:      s,
		ReadDir2: s.readDir,
		CmdSubst: func(w io.Writer, sub *syntax.CmdSubst) error {
			s.subshell().stmts(sub.Stmts)
			text := unknown
			if len(sub.Stmts) == 1 {
				text = s.subshell().output(sub.Stmts[0])
			}
			_, err := io.WriteString(w, text)
			return err
		},
		ProcSubst: func(sub *syntax.ProcSubst) (string, error) {
			s.subshell().stmts(sub.Stmts)
			return "/dev/fd/63", nil
		},
	}
}

// readDir lists as much of a directory as the analysis can still afford.
func (s *state) readDir(dir string) ([]fs.DirEntry, error) {
	f, err := os.Open(dir + "/.") // a FIFO would block
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if s.entries >= mostEntries {
		return nil, nil
	}
	entries, _ := f.ReadDir(mostEntries - s.entries) // what cannot be read matches nothing
	s.entries += len(entries)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(a.Name(), b.Name()) })
	return entries, nil
}

func (s *state) fields(words ...*syntax.Word) []string {
	var all []string
	for _, word := range words {
		fields, err := expand.Fields(s.expansion(), word)
		if err != nil {
			fields = []string{unknown}
		}
		all = append(all, fields[:min(len(fields), mostPaths)]...)
	}
	return all
}

func (s *state) literal(word *syntax.Word) string {
	return orUnknown(expand.Literal(s.expansion(), word))
}

func (s *state) document(word *syntax.Word) string {
	return cmp.Or(orUnknown(expand.Document(s.expansion(), word)), "\n")
}

func orUnknown(text string, err error) string {
	if err != nil || len(text) > mostText {
		return unknown
	}
	return text
}

// output returns what stmt prints, for the few commands that hand on a path or a patch.
func (s *state) output(stmt *syntax.Stmt) string {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 || s.steps > mostSteps {
		return unknown
	}
	// Its effects are already counted.
	defer func(before Effects) { s.Effects = before }(s.Effects)
	for _, r := range stmt.Redirs {
		s.redirect(r)
	}
	switch args := s.fields(call.Args...); {
	case slices.Equal(args, []string{"pwd"}):
		return s.dir
	case slices.Equal(args, []string{"git", "rev-parse", "--show-toplevel"}):
		return s.root
	case slices.Equal(args, []string{"cat"}):
		return cmp.Or(s.stdin, unknown)
	case len(args) == 2 && args[0] == "cat":
		return s.content(args[1])
	case len(args) > 1 && args[0] == "echo":
		return strings.Join(args[1:], " ") + "\n"
	case len(args) > 0 && args[0] == "mktemp":
		return filepath.Join(os.TempDir(), "tmp.XXXXXX")
	}
	return unknown
}

// content returns the text of a file that may be a patch.
func (s *state) content(word string) string {
	path := s.path(word)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > mostText {
		return unknown
	}
	data, err := os.ReadFile(path)
	return cmp.Or(orUnknown(string(data), err), "\n")
}
