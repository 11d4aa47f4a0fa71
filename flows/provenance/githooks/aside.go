package githooks

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const asideSuffix = ".before-dst/"

// aside is where a program that cannot take our lines is kept, from the script's directory.
func (s script) aside() string {
	return "../" + filepath.Base(filepath.Dir(s.file)) + asideSuffix + string(s.name)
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

// neighbour returns the link that stands, beside the moved program, for a file that was beside it.
func (s script) neighbour(name string) (link, target string) {
	return filepath.Join(filepath.Dir(s.asideFile()), name), filepath.Join("..", filepath.Base(filepath.Dir(s.file)), name)
}

func (s script) isNeighbour(name string) bool {
	link, want := s.neighbour(name)
	target, _ := os.Readlink(link) // any other file has none
	return target == want
}

// moveAside moves the hook among links to its neighbours, which it may load or be a link to.
func (s script) moveAside() error {
	to := s.asideFile()
	if exists(to) && !s.isNeighbour(string(s.name)) {
		return fmt.Errorf("%s must move to %s, which holds an earlier hook", s.file, to)
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	dir := filepath.Dir(s.file)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, e := range entries {
		link, target := s.neighbour(e.Name())
		// Through a link to itself, a wrapper would run for ever.
		wrapper := slices.Contains(Names(), Name(e.Name())) && strings.Contains(read(filepath.Join(dir, e.Name())), asideSuffix)
		if wrapper || link == to || exists(link) || filepath.Ext(link) == ".sample" {
			continue
		}
		if err := os.Symlink(target, link); err != nil {
			return err
		}
	}
	return os.Rename(s.file, to)
}

// moveBack undoes moveAside. The last program to leave takes the directory along.
func (s script) moveBack() error {
	if err := os.Rename(s.asideFile(), s.file); err != nil {
		return err
	}
	dir := filepath.Dir(s.asideFile())
	left, err := os.ReadDir(dir)
	if err != nil || slices.ContainsFunc(left, func(e os.DirEntry) bool { return !s.isNeighbour(e.Name()) }) {
		return err
	}
	return os.RemoveAll(dir)
}
