package gate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
)

// session is one conversation of an agent, in one work tree.
type session struct {
	id       string
	repo     *repo.Repo
	settings *settings.Settings // nil until loaded
}

// CoordinatorsFile lists the runtimes that a project is attached to. It is private,
// so that no commit attaches anyone, and apart from the ledger, so that it is
// known even when the ledger is unreadable.
func CoordinatorsFile(r *repo.Repo) string { return r.Path("coordinators") }

// Coordinators returns the runtimes that a project is attached to.
func Coordinators(rep *repo.Repo) []agent.Runtime {
	names, _ := os.ReadFile(CoordinatorsFile(rep)) // without the file there are none
	return slices.DeleteFunc(agent.Runtimes(), func(r agent.Runtime) bool {
		return !slices.Contains(strings.Fields(string(names)), string(r))
	})
}

// Attached reports whether dir is in a project that is attached to r.
func Attached(dir string, r agent.Runtime) bool { return attached(dir, r, "") != nil }

// attached returns the session in the project that holds path, if that is attached to r.
func attached(path string, r agent.Runtime, id string) *session {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil
	}
	rep, ok := repo.OpenWithoutGit(resolve(path))
	if !ok || !slices.Contains(Coordinators(rep), r) {
		return nil
	}
	return &session{id: id, repo: rep}
}

// loadSettings leaves out the committed file, which only Git can read and which says nothing of the gate.
func (s *session) loadSettings() (err error) {
	s.settings, err = settings.Load(settings.Sources{ProjectFile: s.repo.SettingsFile()})
	return err
}
