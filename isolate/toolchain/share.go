package toolchain

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/isolate/sandbox"
)

// share shows those of paths that exist, read-only and at the same place.
func (d *discovery) share(paths ...string) { d.shared = append(d.shared, paths...) }

// mountShared turns the shared paths into as few mounts as show them all.
func (d *discovery) mountShared() {
	var mounted []string
	home := resolve(d.Home)
	visible := func(path string) bool { return isSystem(path) || withinAny(path, mounted) }
	slices.Sort(d.shared)
	for _, target := range slices.Compact(d.shared) {
		source := resolve(target)
		if visible(target) {
			target = source // a link that is already visible needs only what it leads to
		}
		if source == "" || visible(target) || d.private(source) || d.private(target) || within(home, source) {
			continue
		}
		mounted = append(mounted, target)
		d.mountArea(sandbox.ReadOnly, area{source, target})
		d.stamps = append(d.stamps, stamp(source))
	}
	for _, dir := range unique(d.programDirs) {
		bin := resolve(dir)
		for _, target := range mounted {
			if source := resolve(target); within(bin, source) {
				d.hidePersonal(area{bin, target + strings.TrimPrefix(bin, source)}, filepath.Dir(dir))
			}
		}
	}
}

// mountArea shows a, less what is private in it.
func (d *discovery) mountArea(kind sandbox.Kind, a area) {
	var covered []string
	for _, m := range d.kit.Mounts {
		if inside, ok := strings.CutPrefix(m.Target, a.target+"/"); ok && m.Kind == sandbox.Scratch {
			covered = append(covered, inside)
		}
	}
	d.conceal(a, covered...)
	d.mount(sandbox.Mount{Kind: kind, Source: a.source, Target: a.target})
	d.kit.Shared = append(d.kit.Shared, a.target)
}

// private reports whether sharing path would show the user's home, state or work.
func (d *discovery) private(path string) bool {
	holds := func(dir string) bool { return within(dir, path) }
	return withinAny(path, d.workTrees()) || slices.ContainsFunc(append(d.workTrees(), d.Home, d.StateDir), holds)
}

// isSystem reports whether every sandbox has path.
func isSystem(path string) bool {
	return withinAny(path, []string{"/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives"})
}

// within reports whether path is dir or lies beneath it. Both are clean.
func within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == '/' || dir == "/")
}

func withinAny(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return within(path, dir) })
}

// resolve returns path without links, or nothing if it does not exist.
func resolve(path string) string {
	if !exists(path) { // one system call, where following links takes one for each name
		return ""
	}
	resolved, _ := filepath.EvalSymlinks(path)
	return resolved
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// children returns the paths of dir's entries whose names match pattern.
func children(dir, pattern string) []string {
	entries, _ := os.ReadDir(dir) // a missing directory has none
	var paths []string
	for _, entry := range entries {
		if ok, _ := filepath.Match(pattern, entry.Name()); ok {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}
