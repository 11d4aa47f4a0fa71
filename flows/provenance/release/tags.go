package release

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/google/go-github/v60/github"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance"
	"git-dst/gitstate/history"
	"git-dst/gitstate/object"
)

// find returns a tag's release, or failing that its draft.
func find(releases []*github.RepositoryRelease, tag string) (draft *github.RepositoryRelease) {
	for _, r := range slices.Backward(releases) {
		if r.GetTagName() == tag && !r.GetDraft() {
			return r
		} else if r.GetTagName() == tag {
			draft = r
		}
	}
	return draft
}

// previous returns the nearest release among the ancestors of this one's commit.
// Drafts never count, and prereleases only for a prerelease.
func previous(ctx context.Context, b *provenance.Book, releases []*github.RepositoryRelease, this *github.RepositoryRelease, commit object.ID) (string, object.ID, error) {
	tags, err := b.Tags(ctx)
	if err != nil {
		return "", "", err
	}
	released := map[object.ID]string{}
	for _, r := range releases {
		if r.GetDraft() || r.GetPrerelease() && !this.GetPrerelease() {
			continue
		}
		id, ok := tags[r.GetTagName()]
		if !ok && !r.GetCreatedAt().After(this.GetCreatedAt().Time) {
			// Passing over it would also pass over its policy.
			return "", "", fault.Setup.Errorf("this clone lacks the tag of the earlier release %q", r.GetTagName()).Next(next.Do("run 'git fetch --tags'"))
		}
		released[id] = r.GetTagName()
	}
	ancestors, err := b.List(ctx, history.Range{End: commit}.Commits())
	for _, id := range ancestors {
		if tag := released[id]; tag != "" && id != commit {
			return tag, id, nil
		}
	}
	return "", "", err
}

// checkTag compares the commit that GitHub has for a tag with ours.
func (h *hub) checkTag(ctx context.Context, tag string, ours object.ID) (Check, error) {
	check := Check{Subject: "tag " + tag}
	ref, _, err := h.api.Git.GetRef(ctx, h.owner, h.name, "tags/"+tag)
	if answered(err, http.StatusNotFound) {
		check.Message = "GitHub has no such tag; push it"
		return check, nil
	} else if err != nil {
		return check, err
	}
	const deepest = 8 // a tag may name another tag
	target := ref.GetObject()
	for depth := 0; target.GetType() == "tag" && depth < deepest; depth++ {
		annotated, _, err := h.api.Git.GetTag(ctx, h.owner, h.name, target.GetSHA())
		if err != nil {
			return check, err
		}
		target = annotated.GetObject()
	}
	check.OK, check.Message = true, fmt.Sprintf("is commit %.10s here and on GitHub", ours)
	if target.GetSHA() != string(ours) {
		check.OK, check.Message = false, fmt.Sprintf("is %.10s here, but %.10s on GitHub", ours, target.GetSHA())
	}
	return check, nil
}
