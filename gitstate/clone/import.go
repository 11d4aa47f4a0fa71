package clone

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
)

// sourceRefs holds a ref for each imported tree, named after it. The ref is the
// proof that the whole tree is here.
const sourceRefs = "refs/dst/sources/"

// Source is a repository to import from.
type Source struct {
	Repo      git.Repo
	ObjectDir string
}

// Import copies a tree from source, unless it is here already. Only what the
// latest import lacks is copied.
func (c *Clone) Import(ctx context.Context, source Source, tree object.ID) error {
	c.importing.Lock()
	defer c.importing.Unlock()
	ref := sourceRefs + string(tree)
	if os.Chtimes(c.Ledger.RefPath(ref), time.Time{}, time.Now()) == nil {
		return nil
	}
	var ids []object.ID
	if known := c.Imported(); len(known) > 0 {
		ids, _ = object.Added(ctx, source.Repo, known[0], tree) // source may lack the known tree
	}
	var err error
	if ids == nil {
		ids, err = object.Added(ctx, source.Repo, "", tree)
	}
	if err == nil {
		err = c.ImportObjects(ctx, source, ids)
	}
	if err != nil {
		return fmt.Errorf("copy the project's files: %w", err)
	}
	return c.Keep(ref, tree)
}

// ImportObjects copies single objects from source.
func (c *Clone) ImportObjects(ctx context.Context, source Source, ids []object.ID) error {
	// The source's Git does the work, so a partial clone fetches what it lacks;
	// but its object directory is ours, so it writes nothing in the project.
	repo := source.Repo.With("GIT_OBJECT_DIRECTORY="+c.ObjectDir()).Borrowing(source.ObjectDir).
		Config("pack.packSizeLimit=0", "pack.writeReverseIndex=false", "maintenance.auto=false", "gc.auto=0")
	_, err := repo.Feed(ctx, git.Lines(ids), "pack-objects", "-q", "--window=0", "--compression=1",
		"--delta-base-offset", filepath.Join(c.ObjectDir(), "pack", "pack"))
	return err
}

// Export copies to the project what it needs, holding the tree known, to hold tree.
func (c *Clone) Export(ctx context.Context, to git.Repo, known, tree object.ID) error {
	ids, err := object.Added(ctx, c.Git(), known, tree)
	if err != nil {
		return err
	}
	pack, err := c.Git().Feed(ctx, git.Lines(ids), "pack-objects", "-q", "--window=0", "--stdout")
	if err != nil {
		return err
	}
	_, err = to.With("GIT_NO_LAZY_FETCH=1").Feed(ctx, bytes.NewReader(pack), "unpack-objects", "-q")
	return err
}

// Imported lists the imported trees, most recently used first.
func (c *Clone) Imported() []object.ID {
	entries, _ := os.ReadDir(c.Ledger.RefPath(sourceRefs)) // absent before the first import
	used := map[object.ID]time.Time{}
	var trees []object.ID
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == "" {
			tree := object.ID(entry.Name())
			trees, used[tree] = append(trees, tree), info.ModTime()
		}
	}
	slices.SortFunc(trees, func(a, b object.ID) int { return used[b].Compare(used[a]) })
	return trees
}
