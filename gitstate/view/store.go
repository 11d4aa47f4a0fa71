package view

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
)

// smallestShared keeps scraps of packs from piling up: smaller ones are merged into the next.
const smallestShared = 64 << 10

// buildStore writes the view's list of files and its object store.
//
// The store must hold nothing but the view: another branch's objects, or a file
// since removed, would be a leak. It is therefore made of small packs. Those of
// the latest view that hold only wanted objects are shared; the rest are repacked.
func (c Cache) buildStore(ctx context.Context, key string, tree, commit object.ID, list []object.Listed, others []record) error {
	var files strings.Builder
	packed := make(map[object.ID]bool, len(list)) // the wanted objects, and whether a shared pack has them
	packed[commit], packed[tree] = false, false
	for _, e := range list {
		packed[e.ID] = false
		if e.Mode != object.Directory {
			files.WriteString(e.Path + "\x00")
		}
	}
	dir := c.path(key, objectsName, "pack")
	if err := errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(c.path(key, filesName), []byte(files.String()), 0o600)); err != nil {
		return err
	}
	if len(others) > 0 {
		if err := sharePacks(c.path(others[0].key, objectsName, "pack"), dir, packed, len(tree)/2); err != nil {
			return err
		}
	}
	// Some trees change with every commit, so they are packed apart from the blobs, which seldom do.
	trees, blobs := []object.ID{commit, tree}, []object.ID(nil)
	for _, e := range list {
		switch {
		case packed[e.ID]:
		case e.Mode == object.Directory:
			trees = append(trees, e.ID)
		default:
			blobs = append(blobs, e.ID)
		}
	}
	var g errgroup.Group
	for _, ids := range [][]object.ID{trees, blobs} {
		g.Go(func() error {
			_, err := c.Clone.Git().Config("core.fsync=none", "pack.writeReverseIndex=false").Feed(ctx, git.Lines(ids),
				"pack-objects", "-q", "--non-empty", "--window=0", "--compression=1", "--max-pack-size=1m", filepath.Join(dir, "pack"))
			return err
		})
	}
	return g.Wait()
}

func sharePacks(from, to string, packed map[object.ID]bool, idSize int) error {
	entries, _ := os.ReadDir(from) // with nothing to share, everything is packed afresh
	for _, entry := range entries {
		name, isIndex := strings.CutSuffix(entry.Name(), ".idx")
		if !isIndex {
			continue
		}
		if info, err := os.Stat(filepath.Join(from, name+".pack")); err != nil || info.Size() < smallestShared {
			continue
		}
		ids := indexedIDs(filepath.Join(from, entry.Name()), idSize)
		unwanted := func(id object.ID) bool {
			_, wanted := packed[id]
			return !wanted
		}
		if len(ids) == 0 || slices.ContainsFunc(ids, unwanted) {
			continue
		}
		for _, file := range []string{name + ".pack", name + ".idx"} {
			if err := os.Link(filepath.Join(from, file), filepath.Join(to, file)); err != nil {
				return err
			}
		}
		for _, id := range ids {
			packed[id] = true
		}
	}
	return nil
}

// indexedIDs lists the objects in a version 2 pack index, or none if it is unreadable.
func indexedIDs(path string, idSize int) []object.ID {
	const tableOffset = 8 + 256*4 // after the header and the fan-out, whose last entry is the count
	data, err := os.ReadFile(path)
	if err != nil || len(data) < tableOffset {
		return nil
	}
	end := tableOffset + idSize*int(binary.BigEndian.Uint32(data[tableOffset-4:]))
	if end > len(data) {
		return nil
	}
	var ids []object.ID
	for raw := range slices.Chunk(data[tableOffset:end], idSize) {
		ids = append(ids, object.ID(hex.EncodeToString(raw)))
	}
	return ids
}
