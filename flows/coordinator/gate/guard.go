package gate

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/flows/coordinator"
	"git-dst/flows/coordinator/gate/shell"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/gitstate/project"
)

// guard denies what only the user may do. It holds even while the gate only advises, or is broken.
func (s *session) guard(e shell.Effects) (denial string) {
	for _, command := range e.Commands {
		if s.gate.reserved(command, s.settings != nil && s.settings.MayWrite()) {
			return fmt.Sprintf("Only the user may change access, limits or the gate. Ask them to run this in their own terminal: %.300q", strings.Join(command, " "))
		}
	}
	for _, path := range slices.Concat(e.Writes, e.Sweeps) {
		if guarded(s.repo.Project, path) {
			return fmt.Sprintf("%q holds the state or settings of git dst or its hooks, which only the user may edit. Tell them what to change.", path)
		}
	}
	return ""
}

func guarded(p *project.Project, path string) bool {
	places := []string{repo.StateDir(), settings.ConfigDir(), filepath.Join(p.CommonDir, "config")}
	for _, c := range coordinator.All() {
		places = append(places, c.Hooks().Path(), c.Servers().Path())
		for _, name := range c.Traits().ProjectSettings {
			places = append(places, filepath.Join(p.Root, name))
		}
	}
	actual := resolve(path)
	touches := func(path, place string) bool {
		return within(path, place) || within(place, path) && !within(p.Root, path)
	}
	return slices.ContainsFunc(places, func(place string) bool {
		// Resolving every place is slow, and a file in the project has the plan to guard it.
		return touches(path, place) || touches(actual, place) || !within(actual, p.Root) && touches(actual, resolve(place))
	})
}
