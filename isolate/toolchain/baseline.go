package toolchain

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// baseline is what the names of a project's files tell.
type baseline struct {
	files []string // sorted

	// The directories that hold each language's manifests.
	golang, rust, node, python []string
}

func survey(files []string) baseline {
	if !slices.IsSorted(files) {
		files = slices.Sorted(slices.Values(files))
	}
	b := baseline{files: files}
	scripts := false
	for _, file := range files {
		var dirs *[]string
		switch file[strings.LastIndexByte(file, '/')+1:] {
		case "go.mod", "go.work":
			dirs = &b.golang
		case "Cargo.toml":
			dirs = &b.rust
		case "package.json":
			dirs = &b.node
		case "pyproject.toml", "setup.py", "requirements.txt", "manage.py":
			dirs = &b.python
		default:
			scripts = scripts || strings.HasSuffix(file, ".py")
			continue
		}
		if filepath.IsLocal(file) && !foreign(file) {
			*dirs = append(*dirs, path.Dir(file))
		}
	}
	if scripts {
		b.python = slices.Insert(b.python, 0, ".")
	}
	b.golang, b.python = unique(b.golang), unique(b.python)
	return b
}

// foreign reports whether file belongs to a fixture or a committed dependency.
func foreign(file string) bool {
	for name := range strings.SplitSeq(file, "/") {
		if name == "testdata" || name == "vendor" || name == "node_modules" {
			return true
		}
	}
	return false
}

func (b baseline) has(file string) bool {
	_, found := slices.BinarySearch(b.files, file)
	return found
}

// vacant reports whether a directory can be mounted at dir: the baseline has
// nothing at or beneath it, and no file or link above it.
func (b baseline) vacant(dir string) bool {
	if i, _ := slices.BinarySearch(b.files, dir+"/"); i < len(b.files) && strings.HasPrefix(b.files[i], dir+"/") {
		return false
	}
	for ; dir != "."; dir = path.Dir(dir) {
		if b.has(dir) {
			return false
		}
	}
	return true
}

// workTrees are the user's checkouts in which dependencies may be installed.
func (d *discovery) workTrees() []string {
	if d.MainRoot == "" || d.MainRoot == d.Root {
		return []string{d.Root}
	}
	return []string{d.Root, d.MainRoot}
}

// installed returns the untracked directory dir of a work tree, unless a link
// leads to it: a link may have been committed, on this branch or another.
func (d *discovery) installed(tree, dir string) (string, bool) {
	source := filepath.Join(tree, dir)
	return source, isDir(source) && resolve(source) == source && d.baseline.vacant(dir)
}

// committed returns a text file of the baseline, or nothing.
func (d *discovery) committed(file string) string {
	if !d.baseline.has(file) {
		return ""
	}
	data, _ := d.ReadFile(file) // what cannot be read selects nothing
	return text(data)
}

// working returns a text file of the user's work tree, or nothing.
func (d *discovery) working(file string) string {
	root, err := os.OpenRoot(d.Root)
	if err != nil {
		return ""
	}
	defer root.Close()
	data, _ := root.ReadFile(file) // a link out of the tree is an error too
	return text(data)
}

// lockFiles returns the baseline's version of a lock file and the work tree's,
// which knows what the user has installed since, and may be ignored by Git.
func (d *discovery) lockFiles(file string) []string {
	return slices.Compact([]string{d.committed(file), d.working(file)})
}

// readText returns one of the user's own text files, or nothing.
func readText(file string) string {
	data, _ := os.ReadFile(file) // absent is the usual case
	return text(data)
}

func text(data []byte) string { return string(bytes.TrimPrefix(data, []byte("\ufeff"))) }

// setting returns the value of the first "key = value" line of a text.
func setting(text, key string) string {
	for line := range strings.Lines(text) {
		if name, value, _ := strings.Cut(line, "="); strings.TrimSpace(name) == key {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
