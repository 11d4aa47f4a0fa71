// Package toolchain decides what of the host a sandbox needs, so that a
// project's checks run with no configuration and no network.
//
// It only reads: no program is started on the host. The user's environment says
// where tools and caches are. The project's files, which a worker may have
// written, can only select within them.
package toolchain

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/isolate/sandbox"
)

// CacheDir is where a sandbox must have a writable build cache if Kit.Cached is set.
const CacheDir = "/cache"

// Project is a baseline and the host around it.
type Project struct {
	Root     string              // the work tree's real path, where the sandbox has the baseline
	MainRoot string              // the main work tree, if Root is a linked one
	Home     string              // the user's home directory
	Getenv   func(string) string // the host's environment
	Files    []string            // the baseline's paths, slash-separated

	// ReadFile returns a file of the baseline. It must not follow a link out of it.
	ReadFile func(path string) ([]byte, error)

	Rules Rules

	Commands []string // the shell commands that will run
	Overlay  bool     // whether CopyOnWrite mounts are writable
	StateDir string   // private and disposable, kept between runs
}

// Kit is what a sandbox needs besides the baseline.
type Kit struct {
	Mounts      []sandbox.Mount
	Env         []string // NAME=value, PATH among them
	Cached      bool     // Env points build caches into CacheDir
	Fingerprint string   // changes when the installed dependencies do
	Warmer      string   // a command that fills CacheDir where the checks cannot run yet; may be empty

	Shared   []string // the host's tools and dependencies, by their place in the sandbox
	Selected []string // the host's caches, of which only what the lock files name is shared
	Hidden   []Hidden
}

// Discover finds the tools and the installed dependencies of p.
func Discover(p Project) (Kit, error) { return discover(p, false) }

// Describe is Discover, except that it writes nothing, so its Kit cannot be mounted.
func Describe(p Project) (Kit, error) { return discover(p, true) }

func discover(p Project, describing bool) (Kit, error) {
	d := &discovery{Project: p, baseline: survey(p.Files), describing: describing}
	d.tools()
	d.ccache()
	for _, language := range []func() error{d.golang, d.rust, d.node, d.python} {
		if err := language(); err != nil {
			return Kit{}, fmt.Errorf("share the project's dependencies: %w", err)
		}
	}
	d.mountShared()
	if err := d.mountHidden(); err != nil {
		return Kit{}, fmt.Errorf("hide private files among the tools: %w", err)
	}
	if d.kit.Cached {
		d.setenv("XDG_CACHE_HOME", CacheDir)
	}
	d.setenv("PATH", strings.Join(unique(append(d.path, strings.Split(sandbox.SystemPath, ":")...)), ":"))
	sum := sha256.Sum256([]byte(strings.Join(slices.Concat(d.kit.Env, d.stamps), "\x00")))
	d.kit.Fingerprint = hex.EncodeToString(sum[:16])
	return d.kit, nil
}

// discovery is a Kit under construction.
type discovery struct {
	Project
	baseline baseline
	kit      Kit
	path     []string // the sandbox's PATH
	shared   []string // host paths to show read-only, at the same place
	stamps   []string // what the fingerprint is made of

	programDirs  []string // those of shared that may hold personal scripts
	environments []string // the virtual environments that are mounted, by their place
	describing   bool
}

func (d *discovery) mount(m sandbox.Mount) { d.kit.Mounts = append(d.kit.Mounts, m) }

func (d *discovery) setenv(name, value string) { d.kit.Env = append(d.kit.Env, name+"="+value) }

// prefer puts dir first on the sandbox's PATH.
func (d *discovery) prefer(dir string) { d.path = slices.Insert(d.path, 0, dir) }

// locate returns the directory that a variable names, or else its usual place.
func (d *discovery) locate(variable string, usual ...string) string {
	if dir := d.Getenv(variable); filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	return filepath.Join(usual...)
}

func (d *discovery) dataHome() string { return d.locate("XDG_DATA_HOME", d.Home, ".local/share") }

func (d *discovery) configHome() string { return d.locate("XDG_CONFIG_HOME", d.Home, ".config") }

// stamp returns a text that changes when any of paths is written.
func stamp(paths ...string) string {
	var text []byte
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			text = fmt.Appendln(text, path, info.ModTime().UnixNano())
		}
	}
	return string(text)
}

// unique drops all but the first of equal strings.
func unique(list []string) []string {
	seen := make(map[string]bool, len(list))
	return slices.DeleteFunc(list, func(s string) bool {
		repeated := seen[s]
		seen[s] = true
		return repeated
	})
}
