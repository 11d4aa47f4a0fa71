package gate

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"git-dst/flows/desk"
	"git-dst/flows/scope"
	"git-dst/flows/task"
)

// Unauthorized returns those of some changed files, named from the top of the work
// tree, that nothing in an agent's session authorized. Edits that the user had
// made before the request do not count. It returns none unless the project is
// attached and the gate is enforced.
func Unauthorized(d *desk.Desk, sessionID string, files []string) ([]string, error) {
	s := &session{id: sessionID, desk: d}
	if len(Coordinators(d)) == 0 {
		return nil, nil
	}
	t := s.readTurn()
	if err := s.loadSettings(); err != nil || !s.settings.Enabled || s.lenience(t) != "" {
		return nil, err
	}
	return s.unauthorized(slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return t.Tree != nil && t.Root == d.Project.Root && t.Tree.untouched(d.Project, file) && !slices.Contains(t.Unexplained, file)
	}), time.Time{})
}

// unauthorized returns the files that no plan or claim since a time accounts for.
func (s *session) unauthorized(files []string, since time.Time) ([]string, error) {
	st, err := s.current(since)
	if err != nil {
		return nil, err
	}
	var claimed scope.Scope
	for _, c := range st.record.Claims {
		if !c.At.Before(since) {
			claimed = slices.Concat(claimed, c.Scope, c.Users)
		}
	}
	files = claimed.Outside(files)
	for _, p := range st.pieces(func(piece) bool { return true }) {
		if len(files) == 0 {
			break
		}
		files = slices.DeleteFunc(files, s.accountsFor(st, p))
	}
	return files, nil
}

// accountsFor returns a test of whether p explains a file's being changed.
func (s *session) accountsFor(st *state, p piece) func(file string) bool {
	if p.ByWorker() && p.State == task.Accepted && !p.DoneByHand() {
		landed := st.changed(p.Deliverable)
		return func(file string) bool { return slices.Contains(landed, file) }
	}
	return func(file string) bool {
		if p.DoneByHand() {
			info, err := os.Lstat(filepath.Join(s.desk.Project.Root, file))
			if err == nil && !st.since.IsZero() && info.ModTime().After(p.Verdicts[len(p.Verdicts)-1].At) {
				return false // written after its verdict
			}
		}
		return slices.Contains(p.Written, file) || (p.ours() || p.DoneByHand()) && st.grants(p, target{path: file})
	}
}
