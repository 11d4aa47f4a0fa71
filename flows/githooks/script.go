package githooks

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"
)

const shebang = "#!/bin/sh\n"

// script is a hook's file. A shell script gains our lines in place, since many
// act on their own name or directory. Any other program, and a link, moves to a
// directory next door, where its name and its relative links still hold.
type script struct {
	name    Name
	file    string
	sourced bool // its manager gives it to the shell, so it needs no #! line or permission
}

func (h Hook) script() script { return script{h.Name, h.File, h.Manager == Husky} }

// aside is where a program that cannot take our lines is kept, from the script's directory.
func (s script) aside() string {
	return "../" + filepath.Base(filepath.Dir(s.file)) + ".before-dst/" + string(s.name)
}

func (s script) asideFile() string { return filepath.Join(filepath.Dir(s.file), s.aside()) }

// wrapper is the script that stands in for a program that was moved aside.
func (s script) wrapper() string {
	word := `"$(dirname "$0")"/'` + strings.ReplaceAll(s.aside(), "'", `'\''`) + "'"
	if s.sourced {
		return fmt.Sprintf("%sexec sh -e %s \"$@\"\n", shebang, word)
	}
	return fmt.Sprintf("%s[ ! -x %s ] || exec %[2]s \"$@\"\n", shebang, word)
}

// calls reports whether running the hook calls us, by our lines or by the user's own.
func (s script) calls() bool {
	info, err := os.Stat(s.file)
	return err == nil && (s.sourced || info.Mode()&0o100 != 0) && strings.Contains(read(s.file), "dst git-hook "+string(s.name))
}

func (s script) add() error {
	text, had := withoutBlock(read(s.file))
	info, err := os.Lstat(s.file)
	mode := fs.FileMode(0o755)
	switch {
	case !had && s.calls():
		return nil
	case errors.Is(err, fs.ErrNotExist):
		text = shebang
	case err != nil:
		return err
	case info.Mode().IsRegular() && s.sourced:
		mode = info.Mode().Perm()
	case info.Mode().IsRegular() && isShell(text) && (had || info.Mode()&0o100 != 0):
		mode = info.Mode().Perm() | 0o100
	default:
		if err := s.moveAside(); err != nil {
			return err
		}
		text = s.wrapper()
	}
	self, top := `"$0"`, 0
	if s.sourced {
		self = `sh -e "$0"`
	}
	if strings.HasPrefix(text, "#!") {
		top = strings.IndexByte(text, '\n') + 1
	}
	return maybe.WriteFile(s.file, []byte(text[:top]+block(s.name, self)+text[top:]), mode)
}

func (s script) moveAside() error {
	to := s.asideFile()
	if exists(to) {
		return fmt.Errorf("%s must move to %s, which holds an earlier hook", s.file, to)
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return os.Rename(s.file, to)
}

func (s script) remove() error {
	text, had := withoutBlock(read(s.file))
	switch {
	case !had:
		return nil
	case text == s.wrapper() && exists(s.asideFile()):
		err := os.Rename(s.asideFile(), s.file)
		_ = os.Remove(filepath.Dir(s.asideFile())) // only the last one leaves it empty
		return err
	case text == shebang, text == s.wrapper():
		return os.Remove(s.file)
	}
	return os.WriteFile(s.file, []byte(text), 0) // in place, so that its mode stays
}

// isShell reports whether text starts by naming a POSIX shell.
func isShell(text string) bool {
	line, _, whole := strings.Cut(text, "\n")
	line, ok := strings.CutPrefix(line, "#!")
	return ok && whole && slices.ContainsFunc(strings.Split(line, " "), func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash"}, path.Base(word))
	})
}
