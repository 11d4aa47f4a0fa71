package land

import (
	"bytes"
	"context"
	"errors"

	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
)

// ErrUnencodable is a file that cannot be written in the encoding that its attributes name.
var ErrUnencodable = errors.New("it has text that its working-tree-encoding cannot hold")

// encode returns a changed file as repo would check it out. A file that could
// not be encoded before the change either is not the change's fault.
func (s Site) encode(ctx context.Context, repo git.Repo, change object.Change) ([]byte, error) {
	data, err := s.checkOut(ctx, repo, change.Path, change.New.ID)
	if errors.Is(err, ErrUnencodable) && change.Old.Mode.IsFile() {
		if _, before := s.checkOut(ctx, repo, change.Path, change.Old.ID); errors.Is(before, ErrUnencodable) {
			return data, nil
		}
	}
	return data, err
}

// checkOut reads Git's complaint, since Git succeeds all the same and leaves the whole file in UTF-8.
func (s Site) checkOut(ctx context.Context, repo git.Repo, path string, blob object.ID) ([]byte, error) {
	data, complaint, err := repo.Borrowing(s.Clone.ObjectDir()).With("LANGUAGE=C").Exchange(ctx, nil, "cat-file", "--filters", "--path="+path, string(blob))
	switch {
	case err != nil:
		return nil, err
	case bytes.Contains(complaint, []byte("failed to encode")):
		return data, ErrUnencodable
	}
	return data, nil
}
