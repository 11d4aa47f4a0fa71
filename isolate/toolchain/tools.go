package toolchain

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/isolate/sandbox"
)

// maxLinks bounds a chain of symbolic links, as the kernel does.
const maxLinks = 40

// tools carries over the directories of the user's PATH that are known to hold
// tools. Any other may belong to another project, or hold personal scripts.
func (d *discovery) tools() {
	for _, dir := range unique(filepath.SplitList(d.Getenv("PATH"))) {
		if filepath.IsAbs(dir) {
			d.path = append(d.path, d.carry(filepath.Clean(dir))...)
		}
	}
	programs := []string{"go", "node", "python3"}
	for _, command := range d.Commands {
		named, _ := Programs(command) // Probe reports a syntax error
		programs = append(programs, named...)
	}
	for _, program := range unique(programs) {
		d.follow(d.lookPath(program))
	}
}

// ccache makes up for the object files that a sandbox lacks, since they are ignored. It goes
// by content, where old objects would pass a check whose makefile misses a dependency.
func (d *discovery) ccache() {
	builds := []string{"Makefile", "makefile", "GNUmakefile", "CMakeLists.txt", "configure", "configure.ac", "meson.build"}
	if d.lookPath("ccache") == "" || !slices.ContainsFunc(builds, d.baseline.has) {
		return
	}
	d.kit.Cached = true
	for _, compilers := range []string{"/usr/lib/ccache", "/usr/lib/ccache/bin", "/usr/lib64/ccache"} {
		if isDir(compilers) {
			d.prefer(compilers)
		}
	}
}

// carry shares one directory of the host's PATH, and returns what stands for it in the sandbox's.
func (d *discovery) carry(dir string) []string {
	switch {
	case within(dir, d.Root):
	case !isDir(dir):
		return nil
	case filepath.Base(dir) == "shims":
		return d.unshim(filepath.Dir(dir))
	case isSystem(dir):
		d.installation(dir) // it may be a link out of the system's directories
	case dir == d.userBin():
		d.userPrograms()
	case dir == filepath.Join(d.cargoHome(), "bin"):
		d.sharePrograms(dir)
		d.rustup()
	case within(dir, d.pnpmDir()):
		d.pnpmHome(d.pnpmDir())
		d.sharePrograms(dir)
	case slices.Contains([]string{d.goBin(), filepath.Join(d.Home, ".bun/bin"), filepath.Join(d.Home, ".deno/bin")}, dir):
		d.sharePrograms(dir)
	case withinAny(dir, d.managedInstalls()):
		d.share(strings.TrimSuffix(dir, "/bin"))
	case !d.installation(dir):
		return nil
	}
	return []string{dir}
}

// installation shares the toolchain whose programs are in bin, if it is one.
// Toolchains are known by their contents, wherever their installer put them.
func (d *discovery) installation(bin string) bool {
	if isSystem(resolve(bin)) && isSystem(bin) {
		return true
	}
	prefix := filepath.Dir(bin)
	has := func(markers ...string) bool {
		return slices.ContainsFunc(markers, func(marker string) bool { return exists(prefix, marker) })
	}
	switch {
	case bin == d.userBin():
		d.userPrograms()
	case filepath.Base(bin) != "bin" || prefix == d.Home || has("pyvenv.cfg", ".git"):
		return false
	case has("pkg/include/textflag.h", "lib/jrt-fs.jar"): // Go, a JDK
		d.share(prefix)
	case has("lib/node_modules", "lib/rustlib", "bin/node", "bin/python3") || within(prefix, "/opt"):
		// The rest of a prefix holds settings, tokens and other projects' environments.
		d.share(bin, prefix+"/lib", prefix+"/lib64", prefix+"/libexec", prefix+"/include")
		if has("conda-meta") || within(prefix, "/opt") {
			d.share(prefix + "/share")
		}
	default:
		return false
	}
	return true
}

// follow shares the installations that the links from program lead through.
func (d *discovery) follow(program string) {
	for range maxLinks {
		target, err := os.Readlink(program)
		if err != nil {
			return
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(program), target)
		}
		program = filepath.Clean(target)
		d.installation(filepath.Dir(program))
	}
}

// lookPath returns the host's file for a program on the sandbox's PATH, or nothing.
// It passes over the project's own directories, where a link may have been committed.
func (d *discovery) lookPath(program string) string {
	if strings.Contains(program, "/") {
		return ""
	}
	for _, dir := range d.path {
		if !within(dir, d.Root) && exists(dir, program) {
			return filepath.Join(dir, program)
		}
	}
	return ""
}

func (d *discovery) userBin() string { return filepath.Join(d.Home, ".local/bin") }

// userPrograms shares ~/.local/bin with the places where installers keep what it starts.
func (d *discovery) userPrograms() {
	bin := d.userBin()
	if slices.Contains(d.programDirs, bin) {
		return
	}
	d.sharePrograms(bin)
	local := filepath.Dir(bin)
	d.share(local+"/pipx/venvs", d.dataHome()+"/pipx/venvs",
		d.locate("UV_TOOL_DIR", d.dataHome(), "uv/tools"), d.locate("UV_PYTHON_INSTALL_DIR", d.dataHome(), "uv/python"))
	if packages := children(local+"/lib", "python3*"); len(packages) > 0 {
		d.share(packages...)
		d.setenv("PYTHONUSERBASE", local)
	}
	// Node, Python or Rust may have ~/.local as its prefix. The rest of its lib is the user's.
	d.share(local+"/lib/node_modules", local+"/lib/rustlib", local+"/include/node")
	d.share(slices.Concat(children(local+"/lib", "lib*.so*"), children(local+"/include", "python3*"))...)
}

// pnpmParts are the directories that pnpm keeps in its home.
var pnpmParts = []string{"bin", "dist", "global", "store", "nodejs", "nodejs_current", ".tools"}

func (d *discovery) pnpmDir() string { return d.locate("PNPM_HOME", d.dataHome(), "pnpm") }

// pnpmHome shares pnpm's own programs without its store, which has every project's packages.
func (d *discovery) pnpmHome(home string) {
	d.sharePrograms(home)
	if store := filepath.Join(home, "store"); resolve(store) == filepath.Join(resolve(home), "store") && !d.private(home) {
		d.mount(sandbox.Mount{Kind: sandbox.Scratch, Target: store})
	}
}
