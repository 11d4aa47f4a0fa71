package githooks

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"
)

const shebang = "#!/bin/sh\n"

// script is a hook's file. A shell script gains our lines in place, since many
// act on their own name or directory. Any other program, and a link, moves to a
// directory next door, where its name, its links and its neighbours still hold.
type script struct {
	name    Name
	file    string
	sourced bool // its manager gives it to the shell, so it needs no #! line or permission
}

func (h Hook) script() script { return script{h.Name, h.File, h.Manager == Husky} }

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

func (s script) remove() error {
	text, had := withoutBlock(read(s.file))
	switch {
	case !had:
		return nil
	case text == s.wrapper() && exists(s.asideFile()):
		return s.moveBack()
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
