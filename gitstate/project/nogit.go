package project

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"git-dst/gitstate/object"
)

// FindWithoutGit is Find for a hook, which has no time to start Git: it reads the few
// files itself. The path need not exist, and Prefix stays empty.
func FindWithoutGit(path string) (*Project, error) {
	for dir := path; ; dir = filepath.Dir(dir) {
		gitDir := filepath.Join(dir, ".git")
		if linked, ok := strings.CutPrefix(firstLine(gitDir), "gitdir: "); ok {
			gitDir = from(dir, linked)
		}
		if firstLine(filepath.Join(gitDir, "HEAD")) != "" {
			return readAt(dir, gitDir), nil
		}
		if dir == filepath.Dir(dir) {
			return nil, fmt.Errorf("%w: %s", ErrNotFound, path)
		}
	}
}

func readAt(root, gitDir string) *Project {
	p := &Project{Root: root, GitDir: gitDir, CommonDir: from(gitDir, firstLine(filepath.Join(gitDir, "commondir")))}
	local := plainConfig(filepath.Join(p.CommonDir, "config"))
	p.ID, p.Format = local[idKey], cmp.Or(object.Format(local["extensions.objectformat"]), object.SHA1)
	if p.ID != "" {
		home, _ := os.UserHomeDir() // without one there is no global config
		p.excludesFile = cmp.Or(local["core.excludesfile"], plainConfig(filepath.Join(home, ".gitconfig"))["core.excludesfile"])
		if rest, ok := strings.CutPrefix(p.excludesFile, "~/"); ok {
			p.excludesFile = filepath.Join(home, rest)
		}
	}
	return p
}

func firstLine(file string) string {
	data, _ := os.ReadFile(file) // unreadable is as good as absent
	line, _, _ := strings.Cut(string(data), "\n")
	return strings.TrimSpace(line)
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// plainConfig reads the one-line entries of a config file, and follows no include.
func plainConfig(file string) map[string]string {
	data, _ := os.ReadFile(file) // unreadable is as good as empty
	entries, section := map[string]string{}, ""
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\uFEFF")) {
		if header, ok := strings.CutPrefix(strings.TrimSpace(line), "["); ok {
			section, line, _ = strings.Cut(header, "]")
		}
		if comment := strings.IndexAny(line, "#;"); comment >= 0 {
			line = line[:comment]
		}
		if key, value, ok := strings.Cut(line, "="); ok {
			entries[strings.ToLower(section+"."+strings.TrimSpace(key))] = strings.Trim(value, " \t\r\n\"")
		}
	}
	return entries
}
