package view

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
)

// pack is one of a store's packs.
type pack struct {
	path   string // without the extension
	size   int64
	ids    []byte // raw, end to end
	idSize int
}

// idSet holds raw IDs, so that searching a pack converts none of its own.
type idSet map[string]bool

func setOf(ids []object.ID) idSet {
	set := make(idSet, len(ids))
	for _, id := range ids {
		raw, _ := hex.DecodeString(string(id)) // Git printed it
		set[string(raw)] = true
	}
	return set
}

// readPacks reads the indexes in dir, which are of version 2.
func readPacks(dir string, idSize int) (packs []pack, err error) {
	const tableOffset = 8 + 256*4 // after the header and the fan-out, whose last entry is the count
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		path, isPack := strings.CutSuffix(filepath.Join(dir, entry.Name()), ".pack")
		if !isPack {
			continue
		}
		info, err := entry.Info()
		if err != nil {
			return nil, err
		}
		index, err := os.ReadFile(path + ".idx")
		if err != nil {
			return nil, err
		}
		end := tableOffset
		if len(index) >= end {
			end += idSize * int(binary.BigEndian.Uint32(index[tableOffset-4:]))
		}
		if len(index) < end {
			return nil, fmt.Errorf("%s.idx is cut short", path)
		}
		packs = append(packs, pack{path, info.Size(), index[tableOffset:end], idSize})
	}
	return packs, err
}

// writePacks copies objects into packs in dir.
func writePacks(ctx context.Context, from git.Repo, dir string, ids []object.ID) error {
	if len(ids) == 0 {
		return nil
	}
	_, err := from.Config("core.fsync=none", "pack.writeReverseIndex=false").Feed(ctx, git.Lines(ids),
		"pack-objects", "-q", "--window=0", "--compression=1", "--max-pack-size=1m", filepath.Join(dir, "pack"))
	return err
}

func (p pack) count() int { return len(p.ids) / p.idSize }

func (p pack) among(set idSet) []object.ID  { return p.filter(set, true) }
func (p pack) except(set idSet) []object.ID { return p.filter(set, false) }

func (p pack) filter(set idSet, in bool) (ids []object.ID) {
	for raw := range slices.Chunk(p.ids, p.idSize) {
		if set[string(raw)] == in {
			ids = append(ids, object.ID(hex.EncodeToString(raw)))
		}
	}
	return ids
}

// link shares p with another store.
func (p pack) link(dir string) error {
	to := filepath.Join(dir, filepath.Base(p.path))
	return errors.Join(os.Link(p.path+".pack", to+".pack"), os.Link(p.path+".idx", to+".idx"))
}
