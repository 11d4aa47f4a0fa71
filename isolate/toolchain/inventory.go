package toolchain

import (
	"bytes"
	"encoding/gob"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/isolate/sensitive"
)

// unsearched directories are large, and hold only what was generated.
var unsearched = []string{"__pycache__", "doc", "man", "include"}

// inventory is what may be private in a shared directory. Paths are from its top.
//
// Making one reads the whole directory, so it is kept until something changes at a
// place where people and installers write: a loose directory, or the top of a package.
type inventory struct {
	Loose    []string         // files that lie beside the packages, and not in one
	Settings []string         // tools' settings and secret directories, at any depth
	Watched  map[string]int64 // directories, with their modification times

	top   string
	skip  []string
	isEnv bool
}

// inventoryOf returns the inventory of top, less the entries in skip.
func (d *discovery) inventoryOf(top string, skip []string) inventory {
	file := filepath.Join(d.StateDir, "inventories", shortHash(strings.Join(append([]string{top, sensitive.Version()}, skip...), "\x00")))
	kept := inventory{top: top}
	if data, err := os.ReadFile(file); err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(&kept) == nil && kept.current() {
		return kept
	}
	v := inventory{Watched: map[string]int64{}, top: top, skip: skip, isEnv: exists(top, "pyvenv.cfg")}
	v.search(".")
	var data bytes.Buffer
	if !d.describing && gob.NewEncoder(&data).Encode(v) == nil {
		_ = writeWhole(file, data.Bytes()) // at worst it is made again
	}
	return v
}

func (v *inventory) current() bool {
	for dir, at := range v.Watched {
		if v.modified(dir) != at {
			return false
		}
	}
	return true
}

func (v *inventory) modified(dir string) int64 {
	info, err := os.Lstat(v.top + "/" + dir)
	if err != nil {
		return 0
	}
	return info.ModTime().UnixNano()
}

func (v *inventory) search(dir string) {
	loose := v.isLoose(dir)
	// The upper levels are watched too, as a new environment or interpreter appears there.
	if loose || v.holdsPackages(path.Dir(dir)) || !v.holdsPackages(".") && strings.Count(dir, "/") < 2 {
		v.Watched[dir] = v.modified(dir) // first, so that a change while we read shows next time
	}
	entries, _ := os.ReadDir(filepath.Join(v.top, dir)) // what we cannot read, no sandbox can
	for _, entry := range entries {
		switch file := path.Join(dir, entry.Name()); {
		case slices.Contains(v.skip, file):
		case v.isSettings(file, entry):
			v.Settings = append(v.Settings, file)
		case entry.IsDir():
			if !slices.Contains(unsearched, entry.Name()) || v.holdsPackages(dir) {
				v.search(file)
			}
		case loose:
			v.Loose = append(v.Loose, file)
		}
	}
}

func (v *inventory) isSettings(file string, entry fs.DirEntry) bool {
	if !entry.IsDir() {
		return sensitive.IsSettings(entry.Name())
	}
	// Conda keeps variables, the addresses of channels and other projects' environments in these.
	conda := []string{"conda-meta", "etc/conda", "envs", "pkgs"}
	return entry.Name() == ".git" || sensitive.IsDirectory(entry.Name()) || slices.Contains(conda, file) && exists(v.top, "conda-meta")
}

// isLoose reports whether the files in dir belong to no package, so that the user may have put them there.
func (v *inventory) isLoose(dir string) bool {
	first, _, _ := strings.Cut(dir, "/")
	switch {
	case dir == ".", v.holdsPackages(dir):
		return true
	case v.holdsPackages("."):
		return false
	}
	return dir == "bin" || first == "etc" || v.isEnv && !slices.Contains(environmentParts, first)
}

func (v *inventory) holdsPackages(dir string) bool {
	above, name := path.Split(path.Join(v.top, dir))
	isScope := strings.HasPrefix(name, "@") && strings.HasSuffix(above, "/node_modules/")
	return name == "node_modules" || name == "site-packages" || name == "dist-packages" || isScope
}

// writeWhole writes a disposable file, so that no reader sees a part of it.
func writeWhole(file string, data []byte) error {
	return locked(filepath.Dir(file), func() error {
		if err := os.WriteFile(file+".draft", data, 0o600); err != nil {
			return err
		}
		return os.Rename(file+".draft", file)
	})
}
