package gate

import (
	"slices"

	"git-dst/flows/repo"
)

// Own returns those of some uncommitted files in which every change is from the
// current request of a session. The user may have had a hand in any other.
func Own(r *repo.Repo, sessionID string, files []string) ([]string, error) {
	s := &session{id: sessionID, repo: r}
	before, ok := s.readSnapshot()
	if !ok || before.At.Before(s.readTurn().Began) { // the user has had the work tree since
		return nil, nil
	}
	snapshot, err := r.Ledger.Read()
	if err != nil {
		return nil, err
	}
	record, err := s.readRecord(snapshot)
	return slices.DeleteFunc(files, func(file string) bool {
		_, uncommitted := before.Files[file]
		return uncommitted || slices.ContainsFunc(record.Claims, func(c claim) bool { return !c.At.Before(before.At) && c.Users.Covers(file) })
	}), err
}
