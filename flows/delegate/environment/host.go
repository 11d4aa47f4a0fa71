package environment

import (
	"os"
	"path"
	"slices"
	"strings"

	"git-dst/flows/repo"
	"git-dst/flows/scope"
	"git-dst/flows/settings"
	"git-dst/isolate/toolchain"
)

// Describe returns what a sandbox on some files of the work tree would get of the host. It creates nothing.
func Describe(r *repo.Repo, s *settings.Settings, files []string) (toolchain.Kit, error) {
	root, err := os.OpenRoot(r.Project.Root)
	if err != nil {
		return toolchain.Kit{}, err
	}
	defer root.Close()
	p := host(r, s, s.Checks)
	p.Files, p.ReadFile = files, root.ReadFile
	return toolchain.Describe(p)
}

// host describes the machine around a project, on which commands will run.
func host(r *repo.Repo, s *settings.Settings, commands []string) toolchain.Project {
	home, _ := os.UserHomeDir() // without one, nothing is shared from it
	return toolchain.Project{
		Root: r.Project.Root, MainRoot: r.Project.MainRoot(), Home: home, Getenv: os.Getenv, Rules: rules(r.Project.Root, s),
		Commands: slices.Concat(commands, []string{s.Prepare, s.Sandbox.Service}), StateDir: r.ToolchainDir(),
	}
}

// rules applies the settings to shared tools. A bare name does not reach into
// packages: a rule for the project's data/ is not meant for that of every library.
func rules(root string, s *settings.Settings) toolchain.Rules {
	var paths []string
	for _, r := range s.Rules {
		paths = append(paths, r.Paths()...)
	}
	return toolchain.Rules{
		Paths: paths,
		Withholds: func(file string) bool {
			return slices.ContainsFunc(s.Rules, func(r settings.Rule) bool { return scope.IsBare(r.Text) && r.Covers(path.Base(file)) })
		},
		Shows: func(file string) bool {
			inside, inProject := strings.CutPrefix(file, root+"/")
			return inProject && scope.Scope(s.Expose).Covers(inside) || slices.ContainsFunc(s.Sandbox.Mounts, func(granted string) bool {
				return strings.HasPrefix(file+"/", granted+"/")
			})
		},
	}
}
