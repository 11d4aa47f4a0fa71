package gate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/flows/coordinator"
	"git-dst/flows/coordinator/agent"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
)

// session is one conversation of an agent, in one work tree.
type session struct {
	id       string
	repo     *repo.Repo
	gate     Gate               // set only while an event is answered
	settings *settings.Settings // nil until loaded
}

// Coordinators returns the agents that a project is attached to.
func Coordinators(r *repo.Repo) []agent.Coordinator {
	names, _ := os.ReadFile(r.CoordinatorsFile()) // without the file there are none
	return slices.DeleteFunc(coordinator.All(), func(c agent.Coordinator) bool {
		return !slices.Contains(strings.Fields(string(names)), c.Name())
	})
}

// Attached reports whether dir is in a project that is attached to c.
func Attached(dir string, c agent.Coordinator) bool { return Gate{Agent: c}.attached(dir, "") != nil }

// attached returns the session in the project that holds path, if that is attached to g's agent.
func (g Gate) attached(path, id string) *session {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil
	}
	r, ok := repo.OpenWithoutGit(resolve(path))
	if !ok || !slices.Contains(Coordinators(r), g.Agent) {
		return nil
	}
	return &session{id: id, repo: r, gate: g}
}

// loadSettings leaves out the committed file, which only Git can read and which says nothing of the gate.
func (s *session) loadSettings() (err error) {
	s.settings, err = settings.Load(settings.Sources{ProjectFile: s.repo.SettingsFile()})
	return err
}
