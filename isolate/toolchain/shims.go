package toolchain

import (
	"cmp"
	"go/version"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// A version manager's shims would need its settings, which can hold secrets, and
// every version it has. The sandbox gets the chosen versions' programs instead.

func (d *discovery) miseHome() string { return d.locate("MISE_DATA_DIR", d.dataHome(), "mise") }

func (d *discovery) asdfHome() string { return d.locate("ASDF_DATA_DIR", d.Home, ".asdf") }

func (d *discovery) managedInstalls() []string {
	return []string{d.miseHome() + "/installs", d.asdfHome() + "/installs"}
}

// unshim shares what the shims of the manager at home would run, and returns its directories.
func (d *discovery) unshim(home string) []string {
	switch home {
	case d.locate("PYENV_ROOT", d.Home, ".pyenv"):
		return d.pyenv(home)
	case d.miseHome(), d.asdfHome():
		return d.managed(home + "/installs")
	}
	return nil
}

func (d *discovery) pyenv(home string) (bins []string) {
	const file = ".python-version"
	own := strings.ReplaceAll(d.Getenv("PYENV_VERSION"), ":", " ")
	if own == "" && !d.baseline.has(file) {
		own = d.working(file)
	}
	add := func(names string, trusted bool) {
		for name := range strings.FieldsSeq(names) {
			switch prefix := installedVersion(home+"/versions", name); {
			case prefix == "":
			case d.installation(prefix + "/bin"):
				bins = append(bins, prefix+"/bin")
			// An environment holds some project's packages, so a committed file cannot choose one.
			case trusted && len(d.baseline.python) > 0 && d.virtualEnv(resolve(prefix), resolve(prefix)):
				bins = append(bins, resolve(prefix)+"/bin")
			}
		}
	}
	if add(own, true); len(bins) == 0 {
		add(d.committed(file), false)
	}
	if len(bins) == 0 {
		add(readText(home+"/version"), true)
	}
	return bins
}

// managed shares the tools that the project's and the user's mise or asdf settings choose.
func (d *discovery) managed(installs string) (bins []string) {
	chosen := map[string]string{}
	for _, tools := range []map[string]string{ // the last to name a tool wins
		toolVersions(readText(d.Home + "/.tool-versions")),
		miseTools(readText(d.configHome() + "/mise/config.toml")),
		toolVersions(cmp.Or(d.committed(".tool-versions"), d.working(".tool-versions"))),
		miseTools(cmp.Or(d.committed("mise.toml"), d.working("mise.toml"))),
		miseTools(cmp.Or(d.committed(".mise.toml"), d.working(".mise.toml"))),
		miseTools(d.working("mise.local.toml")),
	} {
		for tool, name := range tools {
			if !isName(tool) {
				continue
			}
			if prefix := installedVersion(filepath.Join(installs, tool), name); prefix != "" {
				chosen[tool] = prefix
			}
		}
	}
	for _, tool := range slices.Sorted(maps.Keys(chosen)) {
		prefix := chosen[tool]
		d.share(prefix)
		layouts := []string{prefix + "/bin", prefix + "/go/bin", prefix}
		bins = append(bins, layouts[max(0, slices.IndexFunc(layouts, isDir))])
	}
	return bins
}

func toolVersions(text string) map[string]string {
	tools := map[string]string{}
	for line := range strings.Lines(text) {
		if fields := strings.Fields(line); len(fields) > 1 {
			tools[fields[0]] = fields[1]
		}
	}
	return tools
}

func miseTools(text string) map[string]string {
	var settings struct{ Tools map[string]toml.Primitive }
	meta, _ := toml.Decode(text, &settings) // a broken file chooses nothing
	tools := map[string]string{}
	for tool, value := range settings.Tools {
		var (
			one   string
			list  []string
			table struct{ Version string }
		)
		_, _, _ = meta.PrimitiveDecode(value, &one), meta.PrimitiveDecode(value, &list), meta.PrimitiveDecode(value, &table)
		tools[strings.NewReplacer(":", "-", "/", "-", "@", "").Replace(tool)] = cmp.Or(append(list, one, table.Version)...)
	}
	return tools
}

// installedVersion returns the entry of dir called name, or else the newest that extends it.
func installedVersion(dir, name string) string {
	if !isName(name) {
		return ""
	}
	if exists(dir, name) {
		return filepath.Join(dir, name)
	}
	newest := ""
	for _, path := range children(dir, name+".*") {
		if newest == "" || version.Compare("go"+filepath.Base(path), "go"+filepath.Base(newest)) > 0 {
			newest = path
		}
	}
	return newest
}

// isName reports whether s, from an untrusted file, can only name one entry of a directory.
func isName(s string) bool { return s != "" && s[0] != '.' && !strings.ContainsAny(s, `/\*?[:`) }
