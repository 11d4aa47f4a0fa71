package toolchain

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/isolate/sandbox"
	"git-dst/isolate/sensitive"
)

// Rules are the user's own words on what is private. Paths are the sandbox's.
type Rules struct {
	Paths     []string               // paths and globs to hide, from the top of the project
	Withholds func(path string) bool // optional; asked about files that belong to no package
	Shows     func(path string) bool // optional; overrules all that we would hide unasked
}

// Hidden is a file or directory inside a shared one, which a sandbox sees empty.
type Hidden struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`

	isDir   bool
	standIn string // what a file holds instead
}

const byRule = "a withhold rule covers it"

// area is a directory of the host, by its real path, and its place in the sandbox.
type area struct{ source, target string }

// conceal hides what is private in a. Inside a package that is only the settings of
// tools: its certificates, keys for tests and data are public, and it may load them.
func (d *discovery) conceal(a area, skip ...string) {
	v := d.inventoryOf(a.source, skip)
	for _, file := range v.Settings {
		d.hide(a, file, Hidden{Reason: "it may hold credentials"})
	}
	for _, file := range v.Loose {
		if d.Rules.Withholds != nil && d.Rules.Withholds(filepath.Join(a.target, file)) {
			d.hide(a, file, Hidden{Reason: byRule})
		} else if reason := sensitive.Reason(file); reason != "" && !isPublic(filepath.Join(a.source, file)) {
			d.hide(a, file, Hidden{Reason: reason})
		}
	}
	for _, pattern := range d.Rules.Paths {
		if pattern = filepath.Join(d.Root, pattern); within(a.target, pattern) && within(a.target, d.Root) {
			d.hide(a, ".", Hidden{Reason: byRule})
		} else if inside, ok := strings.CutPrefix(pattern, a.target+"/"); ok {
			files, _ := fs.Glob(os.DirFS(a.source), inside) // a name that is no valid glob is still tried
			for _, file := range append(files, inside) {
				d.hide(a, file, Hidden{Reason: byRule})
			}
		}
	}
}

// isPublic reports whether a file with a secret's name is one that tools need: Go's defaults, or certificates.
func isPublic(file string) bool {
	return filepath.Base(file) == "go.env" || path.Ext(file) == ".pem" && !strings.Contains(readText(file), "PRIVATE KEY")
}

// hide covers a file of a as h says, if there is anything to see.
func (d *discovery) hide(a area, file string, h Hidden) {
	source := resolve(filepath.Join(a.source, file))
	info, err := os.Stat(source)
	if err != nil || !within(source, a.source) || !info.IsDir() && info.Size() == 0 {
		return // where a link leads out, that place has rules of its own
	}
	h.Path, h.isDir = a.target+strings.TrimPrefix(source, a.source), info.IsDir()
	if h.Reason == byRule || d.Rules.Shows == nil || !d.Rules.Shows(h.Path) {
		d.kit.Hidden = append(d.kit.Hidden, h)
	}
}

// mountHidden lays an empty file or directory over each hidden one. Unlike
// leaving it out, that works on a directory that is shared read-only.
func (d *discovery) mountHidden() error {
	all := d.kit.Hidden
	slices.SortStableFunc(all, func(a, b Hidden) int { return strings.Compare(a.Path+"/", b.Path+"/") })
	d.kit.Hidden = nil
	last := ""
	for _, h := range all {
		if last != "" && within(h.Path, last) {
			continue
		}
		last = h.Path
		d.kit.Hidden, d.stamps = append(d.kit.Hidden, h), append(d.stamps, h.Path)
		if h.isDir {
			d.mount(sandbox.Mount{Kind: sandbox.Scratch, Target: h.Path})
			continue
		}
		standIn := filepath.Join(d.StateDir, "stand-ins", shortHash(h.standIn))
		if !d.describing && !exists(standIn) {
			if err := writeWhole(standIn, []byte(h.standIn)); err != nil {
				return err
			}
		}
		d.mount(sandbox.Mount{Source: standIn, Target: h.Path})
	}
	return nil
}
