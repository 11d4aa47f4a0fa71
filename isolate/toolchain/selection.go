package toolchain

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/isolate/sandbox"
)

// selection is the part of a machine-wide package cache that one project has
// asked for. It is made of hard links, so that any number of packages is one mount.
//
// A package is only added for a lock file that has its checksum. Whoever knows
// that has seen the package; guessing the name of a private one gets nothing.
type selection struct {
	cache string // the host's
	dir   string
}

// pick is a package that a lock file asks for.
type pick struct {
	id string // one line, with the checksum

	// paths returns the package's files within the cache: none unless it is there, with that checksum.
	paths func() []string
}

// mountSelection shows the picks from cache at target, and returns how many are installed.
func (d *discovery) mountSelection(name, cache, target string, picks []pick) (int, error) {
	if len(picks) > 0 && isDir(cache) {
		d.kit.Selected = append(d.kit.Selected, cache)
	}
	if d.describing {
		return 0, nil
	}
	s := selection{cache: cache, dir: filepath.Join(d.StateDir, name)}
	ids, err := s.update(picks)
	if len(ids) > 0 {
		d.mount(sandbox.Mount{Source: s.files(), Target: target})
		d.stamps = append(d.stamps, ids...)
	}
	return len(ids), err
}

func (s selection) files() string { return filepath.Join(s.dir, "files") }

// update adds the picks that are new, and returns the ids of all that it holds.
func (s selection) update(picks []pick) (ids []string, err error) {
	held := s.held()
	pending := map[string][]string{}
	for _, p := range picks {
		if !held[p.id] {
			paths := p.paths()
			if len(paths) == 0 {
				continue
			}
			pending[p.id] = paths
		}
		ids = append(ids, p.id)
	}
	if len(pending) > 0 {
		err = locked(s.dir, func() error { return s.add(pending) })
	}
	slices.Sort(ids)
	return slices.Compact(ids), err
}

func (s selection) held() map[string]bool {
	held := map[string]bool{}
	for id := range strings.SplitSeq(readText(filepath.Join(s.dir, "held")), "\n") {
		held[id] = true
	}
	return held
}

func (s selection) add(pending map[string][]string) error {
	held := s.held() // another attempt may have been first
	list, err := os.OpenFile(filepath.Join(s.dir, "held"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer list.Close()
	for id, paths := range pending {
		if held[id] {
			continue
		}
		for _, path := range paths {
			if err := linkTree(filepath.Join(s.cache, path), filepath.Join(s.files(), path), nil); err != nil {
				return err
			}
		}
		if _, err := list.WriteString("\n" + id); err != nil {
			return err
		}
	}
	return nil
}
