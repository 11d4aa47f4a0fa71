package provenance

import (
	"context"
	"errors"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance/receipt"
	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
)

// Blamed is a file, line by line.
type Blamed struct {
	Lines []Line `json:"lines"`
	// Missing counts the receipts that the file's commits name and that are not here.
	Missing int `json:"missing_receipts"`
}

// Line is a line and who wrote it. Without a Credit that is unknown.
type Line struct {
	Number int       `json:"line"`
	Text   string    `json:"text"`
	Commit object.ID `json:"commit,omitempty"` // empty if it is not committed
	*Credit
}

// Credit is what a receipt says about its lines.
type Credit struct {
	Receipt receipt.ID      `json:"receipt"`
	Task    string          `json:"task"`
	Author  receipt.Author  `json:"author"`
	Model   string          `json:"model,omitempty"`
	Checks  receipt.Outcome `json:"checks"`
	By      string          `json:"accepted_by,omitempty"`
	Via     string          `json:"accepted_via,omitempty"`
}

// CreditOf returns what r says about its lines.
func CreditOf(r *receipt.Record) *Credit {
	c := r.Receipt
	return &Credit{r.ID, c.Task, c.Author, c.Model, c.Checks.Outcome, c.By, c.Via}
}

// Blame says who wrote each line of a file, in a revision or else in the work tree.
func Blame(ctx context.Context, dir, revision, file string) (*Blamed, error) {
	b, err := openWithOwn(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer b.Close()
	var at object.ID
	if revision != "" {
		if at, err = b.Commit(ctx, revision); err != nil {
			return nil, err
		}
	}
	appeared, err := b.Blame(ctx, at, file)
	if e, ok := errors.AsType[*git.Error](err); ok {
		return nil, fault.NotFound.Errorf("%s", strings.TrimPrefix(e.Stderr, "fatal: ")).Next(next.Do("name a file that is committed or staged"))
	} else if err != nil {
		return nil, err
	}
	t, err := b.newTracer(ctx, appeared)
	if err != nil {
		return nil, err
	}
	// Git's search for moves also finds copies, which are their copier's. So a
	// line is taken where it appeared, and only then where it may have come from.
	if spans := t.strays(); len(spans) > 0 {
		moved, err := b.BlameMoved(ctx, at, file, spans)
		if err == nil {
			err = t.addMoved(ctx, moved)
		}
		if err != nil {
			return nil, err
		}
	}
	blamed := &Blamed{Lines: t.credit()}
	for _, c := range t.commits {
		blamed.Missing += b.missing(c)
	}
	return blamed, b.Texts.Err()
}
