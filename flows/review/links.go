package review

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"git-dst/gitstate/object"
)

// mostLinks is how many links are followed in one path, as in Linux.
const mostLinks = 40

// addTargets adds each step on the way from a link, whether or not it ends at a file.
func (g *guard) addTargets(link string) {
	for range mostLinks {
		target, err := os.Readlink(link)
		if err != nil {
			return
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.EvalSymlinks(filepath.Dir(link)) // it holds the link that was just read
			target = filepath.Join(dir, target)
		}
		g.add(target)
		if resolved, err := filepath.EvalSymlinks(target); err == nil {
			g.add(resolved)
		}
		link = target
	}
}

// leaves reports whether following link, through any other links, leads out of tree or into .git.
func (g *guard) leaves(tree *object.Finder, link string) (bool, error) {
	var at []string
	for rest, followed := strings.Split(link, "/"), 0; len(rest) > 0; {
		name := rest[0]
		switch rest = rest[1:]; {
		case name == "" || name == ".":
			continue
		case name == ".." && len(at) == 0, strings.EqualFold(name, ".git"):
			return true, nil
		case name == "..":
			at = at[:len(at)-1]
			continue
		}
		target, err := g.target(tree, path.Join(append(at, name)...))
		if err != nil {
			return false, err
		}
		if target == "" {
			at = append(at, name)
			continue
		}
		if followed++; followed > mostLinks || path.IsAbs(target) {
			return true, nil
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return false, nil
}

// target returns where the link at name will point, be it tree's or an untracked one, or "" if there is none.
func (g *guard) target(tree *object.Finder, name string) (string, error) {
	switch e, err := tree.Find(name); {
	case err != nil:
		return "", err
	case e.Mode == object.Symlink:
		target, err := g.store.Read(e.ID)
		return string(target), err
	case e.Exists():
		return "", nil
	}
	target, _ := os.Readlink(filepath.Join(g.root, name)) // only a link has one
	return target, nil
}
