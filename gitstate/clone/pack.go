package clone

import (
	"context"
	"os"
	"path/filepath"
	"strings"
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

// Pack packs the clone's loose objects and small packs. With prune it reads the
// whole clone, and drops what no ref has reached for a day, which spares the objects
// that a running command has yet to give a ref. The ledger's tip stays loose, except
// for its top-level directories named in cold.
func (c *Clone) Pack(ctx context.Context, prune bool, cold ...string) error {
	var old []string
	for i, tree := range c.Imported() {
		if i >= sourcesKept {
			old = append(old, sourceRefs+string(tree))
		}
	}
	if err := c.DeleteRefs(ctx, old); err != nil {
		return err
	}
	commands := []string{"repack -d -q -n --geometric=2"}
	if prune {
		commands = []string{"repack -d -q -n --cruft --cruft-expiration=1.day.ago", "prune --expire=1.day.ago"}
	}
	for _, command := range commands {
		if _, err := c.Git().Config("repack.writeBitmaps=false", "pack.threads=1").Run(ctx, strings.Fields(command)...); err != nil {
			return &PackError{c.Dir, err}
		}
	}
	return c.Ledger.Loosen(cold...)
}

// PackError is Git's failure to pack the clone at Dir.
type PackError struct {
	Dir string
	Err error
}

func (e *PackError) Error() string { return "the clone works, but is not packed: " + e.Err.Error() }
func (e *PackError) Unwrap() error { return e.Err }
