package provenance

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/gitstate/history"
	"git-dst/gitstate/object"
)

// Range reads a range as the user typed it, and its commits.
func (b *Book) Range(ctx context.Context, text string) (history.Range, []history.Commit, error) {
	r, err := b.ResolveRange(ctx, text)
	if err != nil {
		return r, nil, b.revisionFault(text, err)
	}
	commits, err := b.Log(ctx, r.Commits())
	return r, commits, err
}

// Commit reads a commit's name as the user typed it.
func (b *Book) Commit(ctx context.Context, name string) (object.ID, error) {
	id, err := b.Resolve(ctx, name)
	return id, b.revisionFault(name, err)
}

func (b *Book) revisionFault(typed string, err error) error {
	if !errors.Is(err, history.ErrRevision) {
		return err
	}
	action := next.Do("check the name, or run 'git fetch --tags' if it is a remote's")
	if errors.Is(err, history.ErrNoStart) {
		action = next.Do("write START..END, with two dots")
	} else if file, err := os.Stat(filepath.Join(b.Dir, typed)); err == nil && !file.IsDir() {
		action = next.Blame.On().Given(typed).Introduced("that is a file; to see who wrote it,")
	}
	return fault.BadInput.Errorf("%w", err).Next(action)
}
