package gate

import (
	"path/filepath"
	"slices"
	"time"

	"git-dst/flows/repo"
	"git-dst/flows/scope"
	"git-dst/flows/task"
)

// Unauthorized returns those of some changed files, named from the top of the work
// tree, that nothing in an agent's session authorized. Edits that the user had
// made before the request do not count. It returns none unless the project is
// attached and the gate is enforced.
func Unauthorized(r *repo.Repo, sessionID string, files []string) ([]string, error) {
	s := &session{id: sessionID, repo: r}
	if len(Coordinators(r)) == 0 {
		return nil, nil
	}
	t := s.readTurn()
	if err := s.loadSettings(); err != nil || !s.settings.Enabled {
		return nil, err
	}
	st, err := s.current(time.Time{})
	if err != nil || s.whyOnlyAdvise(st, t) != "" {
		return nil, err
	}
	if before, ok := s.readSnapshot(); ok {
		reported := s.reported()
		files = slices.DeleteFunc(slices.Clone(files), func(file string) bool {
			return before.untouched(r.Project, file) && !slices.Contains(reported, file)
		})
	}
	return s.unauthorized(st, files), nil
}

// unauthorized returns the files that no plan or claim in st accounts for.
func (s *session) unauthorized(st *state, files []string) []string {
	var claimed scope.Scope
	for _, c := range st.record.Claims {
		if !c.At.Before(st.since) {
			claimed = slices.Concat(claimed, c.Scope, c.Users)
		}
	}
	files = claimed.Outside(files)
	for _, d := range st.deliverables(func(deliverable) bool { return true }) {
		if len(files) == 0 {
			break
		}
		files = slices.DeleteFunc(files, s.accountsFor(st, d))
	}
	return files
}

// accountsFor returns a test of whether d explains a file's being changed.
func (s *session) accountsFor(st *state, d deliverable) func(file string) bool {
	if d.ByWorker() && d.State == task.Accepted && !d.DoneByHand() {
		landed := st.changed(d.Deliverable)
		return func(file string) bool { return slices.Contains(landed, file) }
	}
	return func(file string) bool {
		t := target{path: file, modified: modified(filepath.Join(s.repo.Project.Root, file))}
		if d.DoneByHand() {
			// Stop minds a write after the verdict. A commit does not: it may come many requests later.
			return st.grants(d, t) && (st.since.IsZero() || !t.modified.After(d.judged()))
		}
		return d.withCoordinator() && st.grants(d, t)
	}
}

// reported returns the unauthorized changes that Stop has found in this session.
func (s *session) reported() (files []string) {
	s.notes(reportedNotes).read(&files)
	return files
}
