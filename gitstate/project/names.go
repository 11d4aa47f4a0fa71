package project

import (
	"context"

	"git-dst/gitstate/git"
)

// Names lists the work tree's files: tracked, also in submodules, untracked and
// ignored. A directory that is ignored whole is one name, which ends in a slash.
func (p *Project) Names(ctx context.Context) (names []string, err error) {
	for _, options := range [][]string{
		{"--cached", "--recurse-submodules"},
		{"--others", "--exclude-standard"},
		{"--others", "--exclude-standard", "--ignored", "--directory"},
	} {
		out, err := p.Git().Run(ctx, append([]string{"ls-files", "-z"}, options...)...)
		if err != nil {
			return nil, err
		}
		names = append(names, git.Split(out)...)
	}
	return names, nil
}
