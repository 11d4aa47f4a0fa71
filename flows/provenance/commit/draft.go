package commit

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"git-dst/flows/provenance/match"
	"git-dst/flows/provenance/receipt"
	"git-dst/flows/task/store"
	"git-dst/gitstate/history"
	"git-dst/gitstate/object"
)

// draft returns the receipt that a result would have, or nil if it has expired or the
// commit has none of its paths. Being undated, it yields every line to a real receipt.
func (w *worktree) draft(ctx context.Context, s *match.Subject, result store.Delta) (*receipt.Record, error) {
	c := w.repo.Clone
	paths, err := w.cached("changed", result, func() (string, error) {
		paths, err := c.Changed(result.Base, result.Result)
		return strings.Join(paths, "\x00"), err
	})
	if err != nil && !errors.Is(err, object.ErrMissing) {
		return nil, err
	}
	touched := func(path string) bool { _, ok := s.Touches(path); return ok }
	if !slices.ContainsFunc(strings.Split(paths, "\x00"), touched) || !c.Has(result.Base, result.Result) {
		return nil, nil
	}
	line, err := w.cached("drafts", result, func() (string, error) {
		files, err := receipt.Describe(ctx, &history.History{Git: c.Git(), Objects: c.Objects}, result.Base, result.Result)
		if err != nil {
			return "", err
		}
		r, err := receipt.Receipt{Task: result.Ref, Author: receipt.Worker, Checks: receipt.Checks{Outcome: receipt.Unchecked}, Files: files}.Seal("")
		if err != nil {
			return "", err
		}
		return r.Line, nil
	})
	if err != nil {
		return nil, err
	}
	return receipt.Parse(line)
}

// cached returns what find says of a result. It is kept, since finding it starts Git, and every commit asks.
func (w *worktree) cached(kind string, result store.Delta, find func() (string, error)) (string, error) {
	file := w.repo.ResultMemoFile(kind, result)
	if data, err := os.ReadFile(file); err == nil {
		return string(data), nil
	}
	text, err := find()
	if err == nil && os.MkdirAll(filepath.Dir(file), 0o700) == nil {
		_ = maybe.WriteFile(file, []byte(text), 0o600) // without it the next commit is only slower
	}
	return text, err
}
