package object

import (
	"context"
	"fmt"
	"strings"

	"git-dst/gitstate/git"
)

// Listed is an entry with its path.
type Listed struct {
	Path string
	Entry
}

// List returns everything in a tree, directories included, parents first. It
// reads no blob, so it works in a partial clone.
func List(ctx context.Context, repo git.Repo, tree ID) ([]Listed, error) {
	out, err := repo.Run(ctx, "ls-tree", "--full-tree", "-r", "-t", "-z", string(tree))
	if err != nil {
		return nil, err
	}
	records := git.Split(out)
	list := make([]Listed, len(records))
	for i, record := range records {
		meta, path, ok := strings.Cut(record, "\t")
		if !ok {
			return nil, fmt.Errorf("git ls-tree printed %q", record)
		}
		mode, _, _ := strings.Cut(meta, " ")
		list[i] = Listed{path, Entry{Mode(strings.TrimPrefix(mode, "0")), ID(meta[strings.LastIndexByte(meta, ' ')+1:])}}
	}
	return list, nil
}

// Reachable returns the IDs of tree and everything in it.
func Reachable(ctx context.Context, repo git.Repo, tree ID) ([]ID, error) {
	list, err := List(ctx, repo, tree)
	ids := []ID{tree}
	for _, e := range list {
		if e.Mode != Submodule {
			ids = append(ids, e.ID)
		}
	}
	return ids, err
}

// Added returns the IDs that a repository holding the tree known needs to hold tree too.
func Added(ctx context.Context, repo git.Repo, known, tree ID) ([]ID, error) {
	out, err := repo.Run(ctx, "diff-tree", "-r", "-t", "-z", "--no-renames", "--diff-filter=d", string(known), string(tree))
	if err != nil {
		return nil, err
	}
	ids, records := []ID{tree}, git.Split(out)
	for i := 0; i < len(records); i += 2 { // ":oldmode newmode oldid newid status", then the path
		if fields := strings.Fields(records[i]); Mode(fields[1]) != Submodule {
			ids = append(ids, ID(fields[3]))
		}
	}
	return ids, nil
}
