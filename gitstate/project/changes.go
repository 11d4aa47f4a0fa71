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

// CommittedSince lists the files changed by commits that HEAD has and old lacks.
// Commits made before since, which a pull or a switch brought, do not count.
func (p *Project) CommittedSince(ctx context.Context, old object.ID, since time.Time) ([]string, error) {
	args := []string{"log", "-z", "--format=", "--name-only", "--no-renames", "--no-merges", "--no-show-signature",
		"--ignore-submodules=all", fmt.Sprintf("--max-age=%d", since.Unix()), "HEAD"}
	if old != "" {
		args = append(args, "^"+string(old))
	}
	out, err := p.Git().Run(ctx, append(args, "--")...)
	return slices.Compact(slices.Sorted(slices.Values(git.Split(out)))), err
}
