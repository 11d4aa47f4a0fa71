package route

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/task/routingstore"
	"git-dst/gitstate/ledger"
	"git-dst/routing/evidence"
)

// NewSource returns an account of a file, for the user to fill in.
func NewSource() evidence.Source { return evidence.Source{Reliability: evidence.DefaultReliability} }

// Import learns from a file of outside evidence, whole or not at all.
func Import(ctx context.Context, r *repo.Repo, in io.Reader, source evidence.Source) (result evidence.Result, err error) {
	data, err := evidence.Read(in)
	if err != nil {
		return result, fault.BadInput.Wrap(err)
	}
	// Parsing takes long, so it is done before the ledger is locked.
	if result, err = evidence.Import(data, source, time.Now()); err != nil {
		return result, fault.BadInput.Errorf("%w", err).Next(next.Help.On().Given("routing", "import"))
	}
	if err := r.Create(ctx); err != nil {
		return result, err
	}
	err = r.Ledger.Update(func(tx *ledger.Tx) error {
		book := routingstore.Edit(tx)
		known, err := book.Sources()
		if err != nil {
			return err
		}
		if result.Repeat, err = result.Source.Repeats(known); err != nil || result.Repeat {
			return fault.Conflict.Wrap(err)
		}
		tx.Say("routing: imported %s", result.Source.ID)
		return book.Import(data, result)
	})
	return result, err
}

// Export streams the project's own cases, in a form that Import reads, and counts them.
func Export(r *repo.Repo, w io.Writer, sourceFamily string) (int, error) {
	if err := evidence.CheckSourceFamily(sourceFamily); err != nil {
		return 0, fault.BadInput.Wrap(err)
	}
	book, _, err := open(r)
	if err != nil {
		return 0, err
	}
	return evidence.Export(w, sourceFamily, cases(book))
}

// ExportFile is Export to a private file, which is replaced only once it is complete.
func ExportFile(r *repo.Repo, file, sourceFamily string) (int, error) {
	if info, err := os.Lstat(file); err == nil && !info.Mode().IsRegular() {
		return 0, fault.BadInput.Errorf("%s is not an ordinary file, and would be replaced", file).Next(next.Do("name another, or none for standard output"))
	}
	draft, err := os.CreateTemp(filepath.Dir(file), ".dst-export-")
	if err != nil {
		return 0, fault.BadInput.Errorf("%s cannot be written: %w", file, errors.Unwrap(err)).Next(next.Do("name a file in a directory of yours"))
	}
	defer os.Remove(draft.Name())
	rows, err := Export(r, draft, sourceFamily)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return 0, err
	}
	return rows, os.Rename(draft.Name(), file)
}
