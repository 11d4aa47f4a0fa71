package harness

import (
	"path/filepath"
	"strings"

	"git-dst/flows/status"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/gitstate/clone"
	"git-dst/gitstate/object"
)

// StateDir is where git-dst keeps u's state.
func (u User) StateDir() string {
	base := filepath.Join(u.Home, ".local/state")
	for _, variable := range u.Env {
		if dir, ok := strings.CutPrefix(variable, "XDG_STATE_HOME="); ok {
			base = dir
		}
	}
	return filepath.Join(base, "git-dst")
}

// Clones lists the private clones of u's projects.
func (u User) Clones() []string {
	dirs, _ := filepath.Glob(filepath.Join(u.StateDir(), "*/clone.git"))
	return dirs
}

// Clone opens the private clone of u's only project, which uses SHA-1.
func (u User) Clone() *clone.Clone {
	u.T.Helper()
	dirs := u.Clones()
	if len(dirs) != 1 {
		u.T.Fatalf("the clones are %q", dirs)
	}
	c := clone.Open(dirs[0], object.SHA1)
	u.T.Cleanup(func() { _ = c.Close() })
	return c
}

// Recorded returns a task, or the latest for "", as the ledger has it.
func (u User) Recorded(id string) *task.Task {
	u.T.Helper()
	s, err := u.Clone().Ledger.Read()
	u.Must(err)
	selection, err := store.Resolve(s, "", strings.Fields(id)...)
	u.Must(err)
	return selection.Task
}

// Tasks returns all the tasks that 'git dst status' lists.
func (u User) Tasks() []status.Task {
	u.T.Helper()
	var status struct{ Tasks []status.Task }
	u.Decode(u.Run("dst", "status", "--all", "--json"), &status)
	return status.Tasks
}
