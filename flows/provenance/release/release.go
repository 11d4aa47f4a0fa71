// Package release verifies a GitHub release: its tag, its assets, and the
// commits since the release before it.
package release

import (
	"context"
	"fmt"

	"github.com/google/go-github/v60/github"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance"
	"git-dst/flows/provenance/verify"
	"git-dst/gitstate/history"
	"git-dst/gitstate/object"
)

// Request names a release.
type Request struct {
	Tag    string
	Repo   string // OWNER/NAME; by default the remote's
	APIURL string // by default github.com's
	Token  string
	verify.Options
}

// Report is the outcome of verifying a release.
type Report struct {
	OK         bool           `json:"ok"`
	Repo       string         `json:"repository"`
	Tag        string         `json:"tag"`
	Commit     object.ID      `json:"commit"`
	Draft      bool           `json:"draft"`
	Prerelease bool           `json:"prerelease"`
	Previous   string         `json:"previous,omitempty"` // empty for a first release
	Checks     []Check        `json:"checks"`
	Commits    *verify.Report `json:"verify"`
}

// Check is one fact about a release.
type Check struct {
	Subject string `json:"subject"` // a tag or an asset
	OK      bool   `json:"ok"`
	Message string `json:"message"`
}

// String says which release r is about.
func (r *Report) String() string {
	kind := "Release"
	if r.Draft {
		kind = "Draft"
	} else if r.Prerelease {
		kind = "Prerelease"
	}
	if r.Previous == "" {
		return fmt.Sprintf("%s %s of %s, the first", kind, r.Tag, r.Repo)
	}
	return fmt.Sprintf("%s %s of %s, since %s", kind, r.Tag, r.Repo, r.Previous)
}

// Err returns the error that r amounts to, if it does.
func (r *Report) Err() error {
	var failed []string
	for _, c := range r.Checks {
		if !c.OK {
			failed = append(failed, c.Subject)
		}
	}
	if len(failed) > 0 {
		return fault.Unverified.Errorf("the release %s failed verification at %s", r.Tag, fault.Some(failed)).
			Next(next.Do("mend it on GitHub, then run this again"))
	}
	return r.Commits.Err()
}

// Verify verifies a release against the repository at dir.
func Verify(ctx context.Context, dir string, req Request) (*Report, error) {
	b, err := verify.Open(ctx, dir, req.Options)
	if err != nil {
		return nil, err
	}
	defer b.Close()
	hub, err := connect(ctx, b, req)
	if err != nil {
		return nil, err
	}
	report, err := hub.verify(ctx, b, req)
	return report, hub.explain(err)
}

func (h *hub) verify(ctx context.Context, b *provenance.Book, req Request) (*Report, error) {
	// Only the list shows drafts.
	releases, err := every(func(page github.ListOptions) ([]*github.RepositoryRelease, *github.Response, error) {
		return h.api.Repositories.ListReleases(ctx, h.owner, h.name, &page)
	}, nil)
	if err != nil {
		return nil, err
	}
	release := find(releases, req.Tag)
	if release == nil {
		return nil, fault.NotFound.Errorf("%s has no release for the tag %q", h, req.Tag).
			Next(next.Do("check the tag; to see a draft, set GITHUB_TOKEN to a token that may push"))
	}
	report := &Report{Repo: h.String(), Tag: req.Tag, Draft: release.GetDraft(), Prerelease: release.GetPrerelease()}
	var r history.Range
	if r.End, err = b.Commit(ctx, "refs/tags/"+req.Tag); err != nil {
		return nil, err
	}
	if report.Previous, r.Start, err = previous(ctx, b, releases, release, r.End); err != nil {
		return nil, err
	}
	report.Commit = r.End
	for _, tag := range []struct {
		name string
		ours object.ID
	}{{req.Tag, r.End}, {report.Previous, r.Start}} {
		if tag.name == "" {
			continue
		}
		check, err := h.checkTag(ctx, tag.name, tag.ours)
		if err != nil {
			return nil, err
		}
		report.Checks = append(report.Checks, check)
	}
	assets, err := h.checkAssets(ctx, release.GetID())
	if err != nil {
		return nil, err
	}
	report.Checks = append(report.Checks, assets...)
	commits, err := b.Log(ctx, r.Commits())
	if err != nil {
		return nil, err
	}
	folded, err := h.squashes(ctx, commits)
	if err != nil {
		return nil, err
	}
	if report.Commits, err = verify.Commits(ctx, b, r, commits, folded, req.Options); err != nil {
		return nil, err
	}
	report.OK = report.Err() == nil
	return report, nil
}
