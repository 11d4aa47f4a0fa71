package release

import (
	"context"
	"time"

	"github.com/google/go-github/v60/github"

	"git-dst/flows/provenance/verify"
	"git-dst/gitstate/history"
	"git-dst/gitstate/object"
)

// squashes returns the commits of each pull request that was merged as one of
// commits. They only say which receipts to expect; content decides, so a rebase
// merge that is taken for a squash does no harm.
func (h *hub) squashes(ctx context.Context, commits []history.Commit) (verify.Folded, error) {
	plain, oldest := map[object.ID]bool{}, time.Now()
	for _, c := range commits {
		if plain[c.ID] = !c.IsMerge(); c.Time.Before(oldest) {
			oldest = c.Time
		}
	}
	pulls, err := every(func(page github.ListOptions) ([]*github.PullRequest, *github.Response, error) {
		return h.api.PullRequests.List(ctx, h.owner, h.name,
			&github.PullRequestListOptions{State: "closed", Sort: "updated", Direction: "desc", ListOptions: page})
	}, func(pull *github.PullRequest) bool { return pull.GetUpdatedAt().Before(oldest) })
	if err != nil {
		return nil, err
	}
	folded := verify.Folded{}
	for _, pull := range pulls {
		into := object.ID(pull.GetMergeCommitSHA())
		if pull.MergedAt == nil || !plain[into] {
			continue
		}
		parts, err := every(func(page github.ListOptions) ([]*github.RepositoryCommit, *github.Response, error) {
			return h.api.PullRequests.ListCommits(ctx, h.owner, h.name, pull.GetNumber(), &page)
		}, nil)
		if err != nil {
			return nil, err
		}
		for _, part := range parts {
			folded[into] = append(folded[into], history.Commit{ID: object.ID(part.GetSHA()), Message: part.GetCommit().GetMessage()})
		}
	}
	return folded, nil
}
