package view

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/gitstate/object"
)

// What is evidently build output, if it is also new and ignored. It is the only
// thing that a worker leaves and we do not keep, so what is in doubt is not listed.
var (
	outputExtensions = strings.Fields(`.o .obj .a .so .lo .la .gch .gcda .gcno .profraw .rlib .rmeta
		.pyc .pyo .class .beam .tsbuildinfo .coverage .eslintcache`)
	// What test runners call their reports. A person could choose such a name, so the worker must not have named it.
	testReports = strings.Fields(`coverage.xml coverage.json coverage.lcov coverage.out cover.out lcov.info junit.xml`)
	// Directories that only a tool makes, and files that a tool puts at the top of its own.
	toolDirectories = strings.Fields(`__pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox htmlcov
		node_modules .next .nuxt .svelte-kit .turbo .parcel-cache .nyc_output .gradle CMakeFiles autom4te.cache .deps .libs`)
	toolMarkers = strings.Fields(`CACHEDIR.TAG CMakeCache.txt build.ninja pyvenv.cfg`)
	// People use these names too, so they count only beside a build's manifest.
	buildDirectories = strings.Fields(`build _build dist out target coverage`)
	manifests        = strings.Fields(`package.json Cargo.toml pyproject.toml setup.py pom.xml build.gradle build.gradle.kts
		CMakeLists.txt Makefile meson.build mix.exs`)
)

// withoutOutput returns those of the ignored files that are not build output,
// and those to which a removed file may have moved: they have its name or size, or the worker named them.
func (k *capture) withoutOutput(ignored []written) ([]written, error) {
	if len(ignored) == 0 {
		return nil, nil
	}
	removed, err := k.filesAt(k.Removed)
	if err != nil {
		return nil, err
	}
	names, sizes := map[string]bool{}, map[int64]bool{}
	for file, e := range removed {
		names[path.Base(file)], sizes[k.shownSize(file, e)] = true, true
	}
	k.output = map[string]bool{}
	directories := map[string]bool{}
	return slices.DeleteFunc(ignored, func(f written) bool {
		k.output[f.path] = !k.carried[f.path] && k.isOutput(f, directories)
		return k.output[f.path] && (len(removed) == 0 || !names[f.Name()] && !sizes[f.Size()] && !k.Meant(f.path))
	}), nil
}

// isOutput reports whether an ignored file is evidently build output. Directories remembers which of those are.
func (k *capture) isOutput(f written, directories map[string]bool) bool {
	if slices.Contains(outputExtensions, path.Ext(f.path)) || slices.Contains(testReports, f.Name()) && !k.Meant(f.path) {
		return true
	}
	for dir := range object.Parents(f.path) {
		if _, known := directories[dir]; !known {
			directories[dir] = k.isOutputDirectory(dir)
		}
		if directories[dir] && !k.Meant(f.path) {
			return true
		}
	}
	return f.Mode().IsRegular() && isProgram(filepath.Join(k.Root, f.path))
}

func (k *capture) isOutputDirectory(dir string) bool {
	if slices.ContainsFunc(k.Places, func(place string) bool { return strings.HasPrefix(place+"/", dir+"/") }) {
		return false
	}
	made := func(file string) bool {
		_, err := os.Lstat(filepath.Join(k.Root, file))
		return err == nil
	}
	had := func(file string) bool {
		e, _ := k.before.Find(file) // findIgnored has read these directories
		return e.Exists()
	}
	parent, name := path.Split(dir)
	switch {
	case slices.Contains(toolDirectories, name), path.Ext(name) == ".egg-info":
		return true
	case had(dir): // people keep files in it
		return false
	case slices.Contains(buildDirectories, name) && slices.ContainsFunc(manifests, func(m string) bool { return had(parent+m) || made(parent+m) }):
		return true
	}
	return slices.ContainsFunc(toolMarkers, func(marker string) bool { return made(dir + "/" + marker) })
}

// isProgram reports whether a regular file is a linker's work.
func isProgram(file string) bool {
	f, err := os.Open(file)
	if err != nil {
		return false
	}
	defer f.Close()
	var magic [4]byte
	_, err = io.ReadFull(f, magic[:])
	return err == nil && string(magic[:]) == "\x7fELF"
}
