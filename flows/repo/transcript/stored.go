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
func Stored(d *repo.Desk, path, file string) ([]byte, error) {
	_, tree, err := tip(d, path)
	if err != nil {
		return nil, err
	}
	return object.NewFinder(d.Clone.Objects, tree).Content(file)
}

func tip(d *repo.Desk, path string) (commit, tree object.ID, err error) {
	if commit, err = d.Ledger.ReadRef(task.LogRefs + path); err == nil {
		tree, err = object.TreeOf(d.Clone.Objects, commit)
	}
	return commit, tree, err
}

// Files are additions to a log commit, already in the clone.
type Files object.Edits

// Add stores data as a file, unless it is empty.
func (f Files) Add(d *repo.Desk, file string, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	id, err := d.Clone.Objects.Write(object.BlobKind, data)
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
func (f Files) Save(d *repo.Desk, tx *ledger.Tx, path string) error {
	if len(f) == 0 {
		return nil
	}
	parent, tree, err := tip(d, path)
	if err != nil {
		return err
	}
	if tree, err = object.Edit(d.Clone.Objects, tree, object.Edits(f)); err != nil {
		return err
	}
	commit, err := object.WriteCommit(d.Clone.Objects, object.Commit{Tree: tree, Parent: parent, Time: time.Now(), Message: "Log of " + path})
	tx.SetRef(task.LogRefs+path, commit)
	return err
}
