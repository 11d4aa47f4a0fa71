package notes

import (
	"context"
	"slices"
	"strings"

	"git-dst/gitstate/object"
)

// Offer is what a remote has.
type Offer struct {
	Notes object.ID   // empty if it has none
	Tips  []object.ID // of its branches and tags, now or when we last fetched
}

// Recall returns what the remote had when we last heard, without asking it.
func (r Remote) Recall(ctx context.Context) (offer Offer, err error) {
	if offer.Notes, err = Tip(ctx, r.repo, r.tracking()); err == nil {
		offer.Tips, err = r.knownTips(ctx)
	}
	return offer, err
}

// knownTips returns where the remote's branches were when we last fetched.
func (r Remote) knownTips(ctx context.Context) (tips []object.ID, err error) {
	if !r.named {
		return nil, nil
	}
	out, err := r.repo.Run(ctx, "for-each-ref", "--format=%(objectname)", "refs/remotes/"+r.where)
	for id := range strings.FieldsSeq(string(out)) {
		tips = append(tips, object.ID(id))
	}
	return tips, err
}

// Ask asks the remote what it has.
func (r Remote) Ask(ctx context.Context) (offer Offer, err error) {
	if offer.Tips, err = r.knownTips(ctx); err != nil {
		return offer, err
	}
	args := []string{"ls-remote", "--refs", "--", r.where}
	if len(r.expected) == 0 {
		args = append(args, Ref, "refs/heads/*", "refs/tags/*")
	}
	out, err := r.repo.Run(ctx, args...)
	if err != nil {
		return offer, err
	}
	for line := range strings.Lines(string(out)) {
		switch id, ref, _ := strings.Cut(strings.TrimSpace(line), "\t"); {
		case ref == Ref:
			offer.Notes = object.ID(id)
		case strings.HasPrefix(ref, "refs/heads/"), strings.HasPrefix(ref, "refs/tags/"), slices.Contains(r.expected, object.ID(id)):
			offer.Tips = append(offer.Tips, object.ID(id))
		}
	}
	return offer, nil
}

// Fetch asks the remote, and brings the tracking ref up to what it offers.
func (r Remote) Fetch(ctx context.Context) (Offer, error) {
	offer, err := r.Ask(ctx)
	if err != nil {
		return offer, err
	}
	switch tip, err := Tip(ctx, r.repo, r.tracking()); {
	case err != nil, tip == offer.Notes:
		return offer, err
	case offer.Notes == "":
		_, err = r.repo.Run(ctx, "update-ref", "-d", r.tracking())
		return offer, err
	}
	// The empty refmap keeps a refspec of the user's from overwriting our own notes.
	_, err = r.repo.Run(ctx, "fetch", "--quiet", "--refmap=", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-auto-gc",
		"--no-recurse-submodules", "--no-filter", "--", r.where, "+"+Ref+":"+r.tracking())
	if err == nil {
		offer.Notes, err = Tip(ctx, r.repo, r.tracking()) // it may have moved on
	}
	return offer, err
}
