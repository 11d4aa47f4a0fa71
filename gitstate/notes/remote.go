package notes

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
)

// ErrRejected means that a remote would not take the notes.
var ErrRejected = errors.New("the remote rejected " + Ref)

// Remote is another repository, by name or URL.
type Remote struct {
	repo  git.Repo
	where string
	named bool
}

// FindRemote returns the remote at where; by default the current branch's, or origin.
func FindRemote(ctx context.Context, repo git.Repo, where string) (Remote, error) {
	out, err := repo.Run(ctx, "remote")
	if err != nil {
		return Remote{}, err
	}
	names := strings.Fields(string(out))
	if where == "" {
		out, err = repo.Run(ctx, "for-each-ref", "--format=%(if)%(HEAD)%(then)%(push:remotename)%(end)", "refs/heads")
		for _, name := range slices.Concat(strings.Fields(string(out)), []string{"origin"}, names) {
			if slices.Contains(names, name) {
				return Remote{repo, name, true}, err
			}
		}
	}
	return Remote{repo, where, slices.Contains(names, where)}, err
}

// Exists reports whether there is a remote at all.
func (r Remote) Exists() bool { return r.where != "" }

// String returns the remote's name, or its URL without credentials.
func (r Remote) String() string {
	if u, err := url.Parse(r.where); err == nil && u.User != nil {
		u.User = nil
		return u.String()
	}
	return r.where
}

// URL returns where the remote is.
func (r Remote) URL(ctx context.Context) (string, error) {
	return r.repo.Line(ctx, "ls-remote", "--get-url", "--", r.where)
}

// tracking is our copy of the remote's notes.
func (r Remote) tracking() string {
	if r.named {
		return "refs/notes/dst-remotes/" + r.where
	}
	return fmt.Sprintf("refs/notes/dst-remotes/url-%.8x", sha256.Sum256([]byte(r.where)))
}

// Offer is what a remote has.
type Offer struct {
	Notes object.ID   // empty if it has none
	Tips  []object.ID // of its branches and tags, now or when we last fetched
}

// Recall returns what the remote had when we last heard, without asking it.
func (r Remote) Recall(ctx context.Context) (offer Offer, err error) {
	if offer.Notes, err = Tip(ctx, r.repo, r.tracking()); err != nil || !r.named {
		return offer, err
	}
	out, err := r.repo.Run(ctx, "for-each-ref", "--format=%(objectname)", "refs/remotes/"+r.where)
	for id := range strings.FieldsSeq(string(out)) {
		offer.Tips = append(offer.Tips, object.ID(id))
	}
	return offer, err
}

// Ask asks the remote what it has.
func (r Remote) Ask(ctx context.Context) (Offer, error) {
	offer, err := r.Recall(ctx)
	if err != nil {
		return offer, err
	}
	offer.Notes = ""
	out, err := r.repo.Run(ctx, "ls-remote", "--refs", "--", r.where, Ref, "refs/heads/*", "refs/tags/*")
	if err != nil {
		return offer, err
	}
	for line := range strings.Lines(string(out)) {
		if id, ref, _ := strings.Cut(strings.TrimSpace(line), "\t"); ref == Ref {
			offer.Notes = object.ID(id)
		} else {
			offer.Tips = append(offer.Tips, object.ID(id))
		}
	}
	return offer, nil
}

// Fetch brings the tracking ref up to what was offered, or later, and returns its notes.
func (r Remote) Fetch(ctx context.Context, offer Offer) (Set, error) {
	tip, err := Tip(ctx, r.repo, r.tracking())
	switch {
	case err != nil, tip == offer.Notes:
	case offer.Notes == "":
		tip = ""
		_, err = r.repo.Run(ctx, "update-ref", "-d", r.tracking())
	default:
		// The empty refmap keeps a refspec of the user's from overwriting our own notes.
		_, err = r.repo.Run(ctx, "fetch", "--quiet", "--refmap=", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-auto-gc",
			"--no-recurse-submodules", "--no-filter", "--", r.where, "+"+Ref+":"+r.tracking())
		if err == nil {
			tip, err = Tip(ctx, r.repo, r.tracking())
		}
	}
	if err != nil {
		return nil, err
	}
	return Read(ctx, r.repo, tip)
}

// Send adds lines to the remote's notes, after a Fetch. The commit that it pushes
// is a child of the remote's, so no other note of ours travels in its history.
// When someone else was quicker it fetches and tries again; it never forces.
func (r Remote) Send(ctx context.Context, more Set) error {
	// A refusal that no rival explains will not go away.
	const mostAttempts, mostUnexplained = 30, 3
	var seen object.ID
	for attempt, unexplained := 0, 0; ; attempt++ {
		err := r.push(ctx, more)
		if !errors.Is(err, ErrRejected) || attempt == mostAttempts || unexplained == mostUnexplained {
			return err
		}
		pause(ctx, attempt)
		offer, err := r.Ask(ctx)
		if err == nil {
			_, err = r.Fetch(ctx, offer)
		}
		if err != nil {
			return err
		}
		if offer.Notes == seen {
			unexplained++
		}
		seen = offer.Notes
	}
}

func (r Remote) push(ctx context.Context, more Set) error {
	commit, err := extend(ctx, r.repo, r.tracking(), more, false)
	if err != nil || commit == "" {
		return err
	}
	out, err := r.repo.Run(ctx, "push", "--porcelain", "--no-verify", "--no-follow-tags", "--no-signed",
		"--recurse-submodules=no", "--", r.where, string(commit)+":"+Ref)
	// The flag is the same in every language and for every reason.
	for line := range strings.Lines(string(out)) {
		if fields := strings.Split(strings.TrimSpace(line), "\t"); fields[0] == "!" {
			return fmt.Errorf("%w: %s", ErrRejected, fields[len(fields)-1])
		}
	}
	if err == nil {
		_, err = r.repo.Run(ctx, "update-ref", r.tracking(), string(commit))
	}
	return err
}
