package project

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
)

// Status returns HEAD, which is empty if unborn, and all that [Project.Uncommitted]
// would list, for the cost of one 'git status'.
func (p *Project) Status(ctx context.Context) (head object.ID, files []string, err error) {
	out, err := p.Git().Run(ctx, "status", "--porcelain=v2", "--branch", "--no-ahead-behind", "-z",
		"--no-renames", "--untracked-files=all", "--ignore-submodules=all")
	fieldsBeforePath := map[byte]int{'1': 8, 'u': 10, '?': 1}
	for _, record := range git.Split(out) {
		if id, ok := strings.CutPrefix(record, "# branch.oid "); ok && id != "(initial)" {
			head = object.ID(id)
		} else if n, ok := fieldsBeforePath[record[0]]; ok && !strings.HasSuffix(record, "/") {
			files = append(files, strings.SplitN(record, " ", n+1)[n])
		}
	}
	return head, files, err
}

// CommittedSince lists the files changed by commits that HEAD has and old lacks. Commits made
// before since, which a pull or a switch brought, do not count; nor do those that a rebase copied.
func (p *Project) CommittedSince(ctx context.Context, old object.ID, since time.Time) ([]string, error) {
	revisions := "HEAD"
	if old != "" {
		revisions = string(old) + "...HEAD"
	}
	// With --max-age, Git would not see the originals of the copies.
	out, err := p.Git().Run(ctx, "rev-list", "--timestamp", "--no-merges", "--cherry-pick", "--right-only", revisions, "--")
	var commits []string
	for line := range strings.Lines(string(out)) {
		var at int64
		var id string
		if _, err := fmt.Sscan(line, &at, &id); err == nil && at >= since.Unix() {
			commits = append(commits, id)
		}
	}
	if err != nil || commits == nil {
		return nil, err
	}
	out, err = p.Git().Feed(ctx, git.Lines(commits), "diff-tree", "--stdin", "-r", "--root", "-z", "--no-commit-id", "--name-only", "--ignore-submodules=all")
	return slices.Compact(slices.Sorted(slices.Values(git.Split(out)))), err
}
