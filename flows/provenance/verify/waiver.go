package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance"
	"git-dst/flows/provenance/receipt"
	"git-dst/gitstate/history"
	"git-dst/gitstate/notes"
)

// Waive notes on a commit that its findings are to fail no verification.
func Waive(ctx context.Context, dir, commit, reason string) (*receipt.Waiver, error) {
	if reason = strings.TrimSpace(reason); reason == "" {
		return nil, fault.BadInput.Errorf("a waiver needs a reason, which every report will show").Next(next.Do("add --reason TEXT"))
	}
	b, err := provenance.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer b.Close()
	id, err := b.Commit(ctx, commit)
	if err != nil {
		return nil, err
	}
	r, err := receipt.Waiver{Commit: id, Reason: reason, By: history.Identity(ctx, b.Git), Time: time.Now().Truncate(time.Second)}.Seal()
	if err == nil {
		r, err = b.Sign(ctx, r)
	}
	if err == nil {
		_, err = b.Store(ctx, notes.Set{id: {r.Line}})
	}
	if err != nil {
		return nil, err
	}
	return r.Waiver, nil
}

// waivers applies the first waiver that the policy accepts, if the commit needs one.
func (j *judge) waivers() {
	if len(j.Findings) == 0 {
		return
	}
	for _, e := range j.book.Note(j.ID) {
		if e.Err != nil || e.Waiver == nil {
			continue
		}
		if err := j.mayWaive(e.Record); err != nil {
			j.find(InvalidWaiver, "", "a waiver does not count: %v", err)
		} else if j.Waiver == nil {
			j.Waiver = e.Waiver
		}
	}
}

// mayWaive trusts whoever can push notes, unless the policy knows signers.
func (j *judge) mayWaive(r *receipt.Record) error {
	key, err := r.Key()
	switch {
	case r.Waiver.Commit != j.ID:
		return fmt.Errorf("it is for %.10s", r.Waiver.Commit)
	case r.Signed() && err != nil:
		return fmt.Errorf("its signature is bad: %w", err)
	case j.policy.signers == nil:
		return nil
	case !r.Signed():
		return errors.New("it is not signed")
	case !slices.ContainsFunc(j.policy.signers.Principals(key, r.Waiver.Time), func(principal string) bool {
		return len(j.policy.Maintainers) == 0 || slices.ContainsFunc(j.policy.Maintainers, func(m string) bool {
			return strings.EqualFold(strings.TrimSpace(m), principal)
		})
	}):
		return fmt.Errorf("its key %s is not a maintainer's", key)
	}
	return nil
}
