package commit

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/flows/provenance"
	"git-dst/flows/provenance/receipt"
	"git-dst/flows/repo"
	"git-dst/gitstate/history"
	"git-dst/gitstate/object"
)

// Record notes on HEAD the receipts of its content, as the post-commit hook would.
func Record(ctx context.Context, r *repo.Repo) error {
	w := worktreeOf(r)
	defer w.book.Close()
	return w.committed(ctx)
}

func (w *worktree) head(ctx context.Context) (history.Commit, error) {
	commits, err := w.book.Log(ctx, history.Only("HEAD"))
	if err != nil || len(commits) == 0 {
		return history.Commit{}, errors.Join(err, errors.New("cannot read HEAD"))
	}
	return commits[0], nil
}

func (w *worktree) committed(ctx context.Context) error {
	p, err := w.pending()
	if err != nil {
		return err
	}
	message, _ := os.ReadFile(filepath.Join(w.GitDir, "COMMIT_EDITMSG")) // it only saves asking Git
	if len(p.all) == 0 && len(receipt.Trailers(string(message))) == 0 {
		return w.settle(ctx, p, nil)
	}
	head, err := w.head(ctx)
	if err != nil {
		return err
	}
	// The notes grow with history, so they are read only for a receipt that is not pending.
	if slices.ContainsFunc(receipt.Trailers(head.Message), func(t receipt.Trailer) bool { return w.book.Find(t, "") == nil }) {
		if err := w.book.Load(ctx); err != nil {
			return err
		}
	}
	traced, _, err := w.book.Record(ctx, []history.Commit{head}, provenance.Hints{head.ID: p.expected})
	if err != nil {
		return err
	}
	return w.settle(ctx, p, traced[0].Claims)
}

// rewritten carries receipts over to the commits that an amend or a rebase made, as far as their content came along.
func (w *worktree) rewritten(ctx context.Context, c Call) error {
	pairs := records(c.Input)
	if len(pairs) == 0 { // the pre-commit framework keeps Git's input
		pairs = records(strings.NewReader(history.Rewritten(w.GitDir, c.arg(0, "PRE_COMMIT_REWRITE_COMMAND"))))
	}
	var olds, made []object.ID
	for _, fields := range pairs { // the old commit and the new
		olds = append(olds, object.ID(fields[0]))
	}
	if err := w.book.LoadFor(ctx, "", olds...); err != nil {
		return err
	}
	hints := provenance.Hints{}
	for i, old := range olds {
		if id, receipts := object.ID(pairs[i][1]), w.book.Pointed(old, ""); len(receipts) > 0 {
			hints[id], made = append(hints[id], receipts...), append(made, id)
		}
	}
	commits, err := w.book.Log(ctx, history.Only(made...))
	if err == nil {
		_, _, err = w.book.Record(ctx, commits, hints)
	}
	return err
}

// records returns the fields of the lines that Git gives a hook, each with at least two.
func records(input io.Reader) (all [][]string) {
	for lines := bufio.NewScanner(input); lines.Scan(); {
		if fields := strings.Fields(lines.Text()); len(fields) >= 2 {
			all = append(all, fields)
		}
	}
	return all
}
