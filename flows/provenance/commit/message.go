package commit

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"git-dst/flows/provenance/githooks"
	"git-dst/flows/provenance/match"
	"git-dst/flows/provenance/receipt"
	"git-dst/flows/repo"
	"git-dst/gitstate/history"
)

// message gives the commit message in file a trailer for each receipt with staged content.
//
// Without an editor that happens in prepare-commit-msg, which --no-verify does
// not skip. With one it waits for commit-msg, so that an empty message still abandons the commit.
func (w *worktree) message(ctx context.Context, hook githooks.Name, file string) error {
	if probed, err := githooks.AnswerProbe(file); probed {
		return err
	}
	edited := os.Getenv("GIT_EDITOR") != ":"
	caller, byCommit := history.FindCaller("commit")
	// What Git merges or rebases by itself brings nothing new.
	if busy := w.Busy(); edited != (hook == githooks.CommitMsg) || !byCommit && (busy == "merge" || busy == "rebase") {
		return nil
	}
	amend, reworking := amends(caller), history.MayRecommit(w.GitDir)
	p, err := w.pending()
	if err != nil || len(p.all) == 0 && !amend && !reworking {
		return err
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	parents := history.Parents(w.GitDir)
	if amend {
		head, err := w.head(ctx)
		if err != nil {
			return err
		}
		if err := w.book.LoadFor(ctx, head.Message+"\n"+string(text), head.ID); err != nil {
			return err
		}
		parents, p.expected = head.Parents, append(p.expected, w.book.Pointed(head.ID, head.Message)...)
	}
	s, err := w.staged(ctx, parents)
	if err != nil {
		return err
	}
	others, err := w.candidates(ctx, s, p, reworking)
	if err != nil {
		return err
	}
	claims, err := s.Claims(append(p.expected, w.book.Pointed("", string(text))...), others)
	if err != nil {
		return err
	}
	return w.writeTrailers(ctx, file, string(text), claims, amend, edited)
}

func amends(c history.Caller) bool { return c.Given("--am", "") }

// staged returns the commit in the making.
func (w *worktree) staged(ctx context.Context, parents []string) (*match.Subject, error) {
	// Git names a temporary index for 'commit -a' and 'commit PATH'.
	changes, err := w.book.Staged(ctx, os.Getenv("GIT_INDEX_FILE"), parents...)
	return &match.Subject{Texts: w.book.Texts, Changes: changes, Has: w.has}, err
}

// candidates adds to the pending receipts those that a reworking commit may take over from earlier ones.
func (w *worktree) candidates(ctx context.Context, s *match.Subject, p pending, reworking bool) ([]*receipt.Record, error) {
	if !reworking || len(s.Changes) == 0 {
		return p.all, nil
	}
	err := w.book.Load(ctx)
	return slices.Concat(p.all, match.NewIndex(w.book.Receipts(), nil).Candidates(s, time.Now())), err
}

// writeTrailers adds the trailers of claims. After an amend it also drops those whose content has gone.
func (w *worktree) writeTrailers(ctx context.Context, file, message string, claims []match.Claim, amend, edited bool) (err error) {
	var trailers []string
	for _, c := range claims {
		trailers = append(trailers, c.Trailer().String())
	}
	kept := strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(message)), func(line string) bool {
		t, ok := receipt.ParseTrailer(line)
		return amend && ok && w.book.Find(t, "") != nil && !slices.Contains(trailers, t.String())
	}), "")
	blank := strings.TrimSpace(kept) == ""
	if edited && len(trailers) > 0 {
		blank, err = w.book.Blank(ctx, kept)
	}
	if err == nil && !blank {
		kept, err = w.book.WithTrailers(ctx, kept, trailers)
	}
	if err != nil || kept == message {
		return err
	}
	return os.WriteFile(file, []byte(kept), 0o644)
}

// WithTrailer returns the message for a commit of one accepted deliverable, with its trailer.
func WithTrailer(ctx context.Context, r *repo.Repo, ref, message string) (string, error) {
	w := worktreeOf(r)
	defer w.book.Close()
	p, err := w.pending()
	if err != nil {
		return "", err
	}
	var trailers []string
	for _, record := range p.all {
		if record.Receipt.Task == ref && record.Receipt.Author == receipt.Worker {
			trailers = append(trailers, record.Trailer().String())
		}
	}
	return w.book.WithTrailers(ctx, message, trailers)
}
