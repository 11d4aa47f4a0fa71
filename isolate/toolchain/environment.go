package toolchain

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/isolate/sandbox"
	"git-dst/isolate/sensitive"
)

// environmentParts are what venv, virtualenv, uv and pip put at the top of a virtual environment.
var environmentParts = []string{"pyvenv.cfg", "bin", "lib", "lib64", "include", "share", "etc", "man", "src", ".gitignore", ".lock", "CACHEDIR.TAG"}

// activation stands in for bin/activate, to which people add their passwords.
const activation = `VIRTUAL_ENV='%s'
_OLD_VIRTUAL_PATH=$PATH
PATH=$VIRTUAL_ENV/bin:$PATH
export VIRTUAL_ENV PATH
deactivate() { PATH=$_OLD_VIRTUAL_PATH; unset VIRTUAL_ENV _OLD_VIRTUAL_PATH; unset -f deactivate; }
`

// shareEnvironment mounts a virtual environment, less what is private in it or around it.
func (d *discovery) shareEnvironment(env area) {
	const reason = "variables are often added to it"
	script := fmt.Sprintf(activation, strings.ReplaceAll(env.target, "'", `'\''`))
	d.hide(env, "bin/activate", Hidden{Reason: reason + "; a plain one stands in", standIn: script})
	for _, pattern := range []string{"[Aa]ctivate[.~]*", "p*activate"} { // for other shells, and virtualenvwrapper's hooks
		for _, file := range children(env.source+"/bin", pattern) {
			d.hide(env, "bin/"+filepath.Base(file), Hidden{Reason: reason})
		}
	}
	if d.standsAlone(env) {
		d.mountArea(sandbox.CopyOnWrite, env)
		return
	}
	// 'python -m venv .' made it among a project's files, which may have a bin and a lib too.
	part := func(file string) area { return area{file, env.target + strings.TrimPrefix(file, env.source)} }
	for _, file := range slices.Concat(children(env.source+"/lib", "py*[0-9].[0-9]*"), children(env.source+"/include", "python[0-9]*"),
		[]string{env.source + "/pyvenv.cfg", env.source + "/bin"}) {
		if resolve(file) != file {
			continue
		}
		if isDir(file) {
			d.mountArea(sandbox.CopyOnWrite, part(file))
		} else {
			d.mountArea(sandbox.ReadOnly, part(file))
		}
	}
	if link, _ := os.Readlink(env.source + "/lib64"); link == "lib" {
		d.mount(sandbox.Mount{Kind: sandbox.Link, Source: link, Target: env.target + "/lib64"})
	}
	if bin := env.source + "/bin"; resolve(bin) == bin {
		d.hidePersonal(part(bin), env.source)
	}
}

// standsAlone reports whether env is nothing but an environment. In the project, all that is no repository is.
func (d *discovery) standsAlone(env area) bool {
	if within(env.target, d.Root) {
		return !exists(env.source, ".git")
	}
	isOwnSource := func(file string) bool { return !exists(file, ".git") } // pip clones editable packages into src
	return !slices.ContainsFunc(children(env.source+"/src", "*"), isOwnSource) && !slices.ContainsFunc(children(env.source, "*"), func(file string) bool {
		return !slices.Contains(environmentParts, filepath.Base(file)) && !sensitive.IsSettings(filepath.Base(file))
	})
}
