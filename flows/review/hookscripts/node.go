package hookscripts

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
)

// manifest is what a package.json can have run.
type manifest struct {
	Scripts    map[string]string `json:"scripts"`
	LintStaged json.RawMessage   `json:"lint-staged"`
}

// manifests calls read with each version of the package.json in each directory that may be the current one.
func (p *place) manifests(read func(file string, m manifest)) {
	for _, pattern := range p.paths("package.json") {
		for _, file := range p.files.Glob(pattern) {
			for _, text := range p.files.Versions(file) {
				var m manifest
				_ = json.Unmarshal([]byte(strings.TrimPrefix(text, "\uFEFF")), &m) // what cannot be read runs nothing
				read(file, m)
			}
		}
	}
}

// packageScript follows the scripts of package.json that args name, with those that run before and after them.
func (p *place) packageScript(program string, args []string) {
	dir := option(args, "--prefix", "--cwd", "--dir", "-C")
	at := p.in(strings.ReplaceAll(dir, unknown, "."))
	names := slices.DeleteFunc(operands(args), func(arg string) bool {
		return arg == dir || slices.Contains([]string{"run", "run-script", "exec", "x", "dlx"}, arg)
	})
	if !strings.Contains(program, "run-") { // the rest are the script's own arguments
		at.command(names)
		names = names[:min(1, len(names))]
		at.scriptsAmong(names)
	}
	at.manifests(func(file string, m manifest) {
		for script, command := range m.Scripts {
			named := slices.ContainsFunc(names, func(name string) bool {
				matches, _ := path.Match("{"+name+"}", "{"+script+"}") // a bad pattern matches nothing
				return matches || script == "pre"+name || script == "post"+name
			})
			if named && p.first("script", file, command) {
				inPackage := p.in(path.Dir(file))
				inPackage.use("{package.json,.npmrc,.yarnrc,.yarnrc.yml,.pnpmfile.cjs}", "", nil)
				inPackage.search(path.Dir(file), "node_modules/.bin")
				inPackage.shell(command)
			}
		}
	})
}

// lintStaged follows the commands in lint-staged's settings.
func (p *place) lintStaged() {
	commands := func(_, text string) {
		for line := range strings.Lines(text) {
			for _, literal := range quoted().FindAllString(line, -1) {
				if !strings.ContainsAny(literal, "*") { // that is the glob of the files to lint
					p.in("").shell(literal[1 : len(literal)-1])
				}
			}
			if _, command, ok := strings.Cut(line, ": "); ok && !quoted().MatchString(command) {
				p.in("").shell(command)
			}
		}
	}
	const names = "{.lintstagedrc,.lintstagedrc.*,lint-staged.config.*}"
	p.use(p.root+"/**/"+names, "", nil)
	p.use(names, "lint-staged", commands)
	p.manifests(func(file string, m manifest) {
		if len(m.LintStaged) > 0 && p.first("lint-staged", file, string(m.LintStaged)) {
			p.use(file, "", nil)
			commands(file, string(m.LintStaged))
		}
	})
}
