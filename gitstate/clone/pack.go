package clone

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"git-dst/gitstate/git"
)

const (
	mostLooseObjects = 6700 // Git's own thresholds for 'gc --auto'
	mostPacks        = 50
	sourcesKept      = 8
)

// Untidy reports whether the clone has gathered enough to be worth packing.
func (c *Clone) Untidy() bool {
	sample, _ := os.ReadDir(filepath.Join(c.ObjectDir(), "17")) // one of 256, as Git estimates
	packs, _ := filepath.Glob(filepath.Join(c.ObjectDir(), "pack", "*.pack"))
	return len(sample)*256 > mostLooseObjects || len(packs) > mostPacks
}

// Refs lists the refs beneath prefix.
func (c *Clone) Refs(ctx context.Context, prefix string) ([]string, error) {
	out, err := c.Git().Run(ctx, "for-each-ref", "--format=%(refname)", prefix)
	return strings.Fields(string(out)), err
}

// DeleteRefs deletes refs.
func (c *Clone) DeleteRefs(ctx context.Context, refs []string) error {
	if len(refs) == 0 {
		return nil
	}
	unlock, err := c.Ledger.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	commands := make([]string, len(refs))
	_ = os.Remove(filepath.Join(c.Dir, "packed-refs.lock")) // under our lock, any lock file is a crash's
	for i, ref := range refs {
		_ = os.Remove(c.Ledger.RefPath(ref) + ".lock")
		commands[i] = "delete " + ref
	}
	_, err = c.Git().Feed(ctx, git.Lines(commands), "update-ref", "--stdin")
	return err
}

// Pack packs the clone. With prune it drops what no ref has reached for a day,
// which spares the objects that a running command has yet to give a ref. The
// ledger's tip stays loose, except for its top-level directories named in cold.
func (c *Clone) Pack(ctx context.Context, prune bool, cold ...string) error {
	expiry := "never"
	if prune {
		expiry = "1.day.ago"
	}
	var old []string
	for i, tree := range c.sources() {
		if i >= sourcesKept {
			old = append(old, sourceRefs+string(tree))
		}
	}
	if err := c.DeleteRefs(ctx, old); err != nil {
		return err
	}
	repo := c.Git().Config("repack.writeBitmaps=false", "pack.threads=1")
	if _, err := repo.Run(ctx, "repack", "-d", "-q", "-n", "--cruft", "--cruft-expiration="+expiry); err != nil {
		return err
	}
	if _, err := repo.Run(ctx, "prune", "--expire="+expiry); err != nil {
		return err
	}
	return c.Ledger.Loosen(cold...)
}
