package toolchain

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/isolate/sandbox"
)

func (d *discovery) python() error {
	if len(d.baseline.python) == 0 {
		return nil
	}
	d.kit.Cached = true
	d.kit.Env = append(d.kit.Env, "PYTHONPYCACHEPREFIX="+CacheDir+"/python", "MYPY_CACHE_DIR="+CacheDir+"/mypy",
		"RUFF_CACHE_DIR="+CacheDir+"/ruff", "PIP_NO_INDEX=1", "UV_OFFLINE=1", "UV_NO_SYNC=1")

	var local []string // the environments in the project, as the baseline would name them
	for _, dir := range d.baseline.python {
		for _, name := range []string{".venv", "venv"} {
			if dir := path.Join(dir, name); d.localEnv(dir) {
				local = append(local, dir)
			}
		}
	}
	active := d.activeEnv()
	if dir, ok := strings.CutPrefix(active, d.Root+"/"); ok {
		local = append(local, dir)
	} else if active == "" && len(local) > 0 {
		active = filepath.Join(d.Root, local[0])
	}
	if active != "" {
		d.prefer(active + "/bin")
		d.setenv("VIRTUAL_ENV", active)
	}
	d.redirectMainRoot(local)
	return nil
}

// localEnv mounts the virtual environment dir of the first work tree that has it.
func (d *discovery) localEnv(dir string) bool {
	return slices.ContainsFunc(d.workTrees(), func(tree string) bool {
		source, ok := d.installed(tree, dir)
		return ok && d.virtualEnv(source, filepath.Join(d.Root, dir))
	})
}

// activeEnv mounts the environment that the user's shell has activated, and returns its place.
func (d *discovery) activeEnv() string {
	active := d.locate("VIRTUAL_ENV")
	if active == "" {
		return ""
	}
	for _, tree := range d.workTrees() {
		if dir, ok := strings.CutPrefix(active, tree+"/"); ok {
			if d.localEnv(dir) {
				return filepath.Join(d.Root, dir)
			}
			return ""
		}
	}
	// One left active from another checkout holds that project's packages.
	source := resolve(active)
	if parent := filepath.Dir(source); parent != d.Home && exists(parent, ".git") && !slices.Contains(d.workTrees(), parent) {
		return ""
	}
	if source == "" || d.private(active) || !d.virtualEnv(source, active) {
		return ""
	}
	return active
}

// virtualEnv mounts source at target, with its interpreter, if it is a virtual environment.
func (d *discovery) virtualEnv(source, target string) bool {
	home := setting(readText(source+"/pyvenv.cfg"), "home")
	if !filepath.IsAbs(home) {
		return false
	}
	if slices.Contains(d.environments, target) {
		return true
	}
	d.environments = append(d.environments, target)
	d.shareEnvironment(area{source, target})
	d.installation(filepath.Clean(home))
	for _, name := range []string{"python", "python3"} { // either may be the link that leads out
		d.follow(filepath.Join(source, "bin", name))
	}
	for _, lib := range children(source+"/lib", "*") {
		d.stamps = append(d.stamps, stamp(lib+"/site-packages"))
	}
	return true
}

// redirectMainRoot makes the main work tree's paths lead to the baseline: an
// editable install, and the first line of its scripts, name the tree they were made in.
func (d *discovery) redirectMainRoot(environments []string) {
	if len(d.workTrees()) == 1 || within(d.MainRoot, d.Root) {
		return
	}
	var names []string
	for _, file := range slices.Concat(d.baseline.files, environments) {
		name, _, _ := strings.Cut(file, "/")
		names = append(names, name)
	}
	for _, name := range unique(slices.Compact(names)) {
		if link := filepath.Join(d.MainRoot, name); !within(d.Root, link) {
			d.mount(sandbox.Mount{Kind: sandbox.Link, Source: filepath.Join(d.Root, name), Target: link})
		}
	}
}
