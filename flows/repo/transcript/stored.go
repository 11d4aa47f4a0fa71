package transcript

import (
	"time"

	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
)

// The files of a log commit.
const (
	Events       = "transcript.jsonl"
	Report       = "report.md"
	Conversation = "conversation.json"
	CheckOutput  = "checks.txt"
	ignoredDir   = "ignored"
	DroppedDir   = "dropped/"
)

// Stored returns a file of the log commit of the attempt at path, or nil if it has none.
func Stored(r *repo.Repo, path, file string) ([]byte, error) {
	_, tree, err := tip(r, path)
	if err != nil {
		return nil, err
	}
	return object.NewFinder(r.Clone.Objects, tree).Content(file)
}

func tip(r *repo.Repo, path string) (commit, tree object.ID, err error) {
	if commit, err = r.Ledger.ReadRef(task.LogRefs + path); err == nil {
		tree, err = object.TreeOf(r.Clone.Objects, commit)
	}
	return commit, tree, err
}

// Files are additions to a log commit, already in the clone.
type Files object.Edits

// Add stores data as a file, unless it is empty.
func (f Files) Add(r *repo.Repo, file string, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	id, err := r.Clone.Objects.Write(object.BlobKind, data)
	if err == nil {
		f[file] = object.Entry{Mode: object.Regular, ID: id}
	}
	return err
}

// SetIgnored makes tree, which may be none, the attempt's ignored files.
func (f Files) SetIgnored(tree object.ID) {
	if f[ignoredDir] = (object.Entry{}); tree != "" {
		f[ignoredDir] = object.Entry{Mode: object.Directory, ID: tree}
	}
}

// Save adds f to the log commit of the attempt at path.
func (f Files) Save(r *repo.Repo, tx *ledger.Tx, path string) error {
	if len(f) == 0 {
		return nil
	}
	parent, tree, err := tip(r, path)
	if err != nil {
		return err
	}
	if tree, err = object.Edit(r.Clone.Objects, tree, object.Edits(f)); err != nil {
		return err
	}
	commit, err := object.WriteCommit(r.Clone.Objects, object.Commit{Tree: tree, Parent: parent, Time: time.Now(), Message: "Log of " + path})
	tx.SetRef(task.LogRefs+path, commit)
	return err
}
