package gate

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-dst/flows/coordinator"
	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/gate/shell"
	"git-dst/gitstate/project"
)

// effects returns what a call would do, in absolute paths.
func effects(a agent.Call, dir, root string) (e shell.Effects, err error) {
	defer rescue(&err)
	if a.Command != "" {
		env := map[string]string{"TMPDIR": os.TempDir()}
		for _, name := range []string{"HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME"} {
			env[name] = os.Getenv(name)
		}
		for _, c := range coordinator.All() {
			name := c.Traits().HomeVariable
			env[name] = os.Getenv(name)
		}
		e = shell.Analyze(a.Command, shell.Place{Dir: dir, Root: root, Env: env})
	}
	absolute := func(name string) string {
		if filepath.IsAbs(name) {
			return filepath.Clean(name)
		}
		return filepath.Join(dir, name)
	}
	for _, name := range a.Reads {
		e.Reads = append(e.Reads, absolute(name))
	}
	for _, name := range a.Writes {
		e.Writes = append(e.Writes, absolute(name))
	}
	return e, nil
}

// callIn returns the part of a call that touches a project's own files.
func callIn(p *project.Project, e shell.Effects) call {
	var c call
	own := func(file string) (string, bool) {
		rel, ok := relative(p.Root, resolve(file))
		return rel, ok && !strings.HasPrefix(rel+"/", ".git/") && !ignored(p, rel)
	}
	c.inspects = slices.ContainsFunc(e.Reads, func(file string) bool {
		rel, ok := own(file)
		return ok && isSource(rel, file)
	})
	for _, dir := range e.Sweeps {
		if rel, ok := own(dir); ok {
			c.sweeps = append(c.sweeps, rel)
		}
	}
	for _, file := range e.Writes {
		if rel, ok := own(file); ok {
			t := target{path: rel, modified: modified(file), linked: hardLinked(file)}
			if file != filepath.Join(p.Root, rel) && resolve(strings.TrimSuffix(file, filepath.FromSlash("/"+rel))) != p.Root { // a link to the root itself is no alias
				t.alias = file
			}
			c.writes = append(c.writes, t)
		}
	}
	return c
}

// ignored also holds for what does not exist yet, if it would as a directory: a copy may make it one.
func ignored(p *project.Project, rel string) bool {
	return p.Ignores(rel) || modified(filepath.Join(p.Root, rel)).IsZero() && p.Ignores(rel+"/")
}

func modified(file string) time.Time {
	if info, err := os.Lstat(file); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// notSource is the endings of prose, settings, data and pictures. Listing these
// instead of the others leaves no language out.
const notSource = ".md .mdx .rst .txt .adoc .json .yaml .yml .toml .ini .cfg .xml .lock .mod .sum .log .csv .pdf .png .jpg .jpeg .gif .svg .webp"

func isSource(rel, file string) bool {
	top, _, _ := strings.Cut(rel, "/")
	if slices.ContainsFunc(coordinator.All(), func(c agent.Coordinator) bool { return slices.Contains(c.Traits().ProjectDirs, top) }) {
		return false
	}
	if info, err := os.Stat(file); err == nil && info.IsDir() || strings.HasSuffix(rel, "*") {
		return true
	}
	ending := strings.ToLower(path.Ext(strings.TrimPrefix(path.Base(rel), ".")))
	return ending != "" && !slices.Contains(strings.Fields(notSource), ending)
}

// resolve follows the symbolic links in a path whose end need not exist.
func resolve(file string) string {
	const mostLinks = 40
	var missing string
	for links := 0; links < mostLinks && file != filepath.Dir(file); {
		if resolved, err := filepath.EvalSymlinks(file); err == nil {
			return filepath.Join(resolved, missing)
		}
		to, err := os.Readlink(file) // writing through a dangling link makes its target
		switch {
		case err != nil:
			file, missing = filepath.Dir(file), filepath.Join(filepath.Base(file), missing)
		case filepath.IsAbs(to):
			file, links = to, links+1
		default:
			file, links = filepath.Join(filepath.Dir(file), to), links+1
		}
	}
	return filepath.Join(file, missing)
}

func relative(dir, file string) (string, bool) {
	rel, err := filepath.Rel(dir, file)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

func within(file, dir string) bool {
	_, ok := relative(dir, file)
	return ok
}
