package repo

import (
	"os"

	"git-dst/gitstate/clone"
	"git-dst/gitstate/project"
)

// OpenWithoutGit is Open for a hook: it starts no Git and changes nothing. The path, which
// has no links in it, need not exist. It fails unless the project has state.
func OpenWithoutGit(path string) (*Repo, bool) {
	p, err := project.FindWithoutGit(path)
	if err != nil || !validID(p.ID) {
		return nil, false
	}
	r := &Repo{Project: p, Dir: stateOf(p.ID)}
	home, err := os.ReadFile(homeFile(r.Dir))
	if err != nil {
		return nil, false
	}
	if string(home) != p.CommonDir {
		there, _ := os.Stat(string(home))
		here, _ := os.Stat(p.CommonDir)
		if there != nil && !os.SameFile(here, there) {
			return nil, false // it is a copy of another repository
		}
	}
	r.Clone = clone.Open(cloneDir(r.Dir), p.Format)
	r.Ledger = r.Clone.Ledger
	return r, true
}
