package view

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/gitstate/clone"
	"git-dst/gitstate/object"
)

// Writes is what may have changed in a workspace in which nothing runs any more.
type Writes struct {
	Root    string
	Removed []string // with all beneath them, before Files were written
	Files   []string // everything but directories, beneath Root and with no link on the way

	Excludes []byte                 // the user's ignore rules
	Wanted   func(path string) bool // capture this new file even if it is ignored
	Meant    func(path string) bool // the worker made this file on purpose, whatever directory it is in
	Places   []string               // the work was asked for in these, so they hold no build output
	// Carried is a tree of ignored files from earlier work. The view has them
	// so that the worker can go on, but they are still new.
	Carried object.ID
}

// Dropped is a change that a result cannot hold.
type Dropped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Captured is a full tree with a workspace's changes. Every file that a worker
// left is in one of its fields, unless it is evidently build output.
type Captured struct {
	Tree     object.ID
	Ignored  object.Edits // new files that ignore rules keep out of Tree
	TooLarge []string     // ignored files for which there was no room; only the workspace has them
	Dropped  []Dropped
	Salvage  object.Edits // the content of dropped files
}

// Capture applies the changes made to a view to its full tree. It trusts
// nothing but the files' own bytes and modes.
func Capture(ctx context.Context, c *clone.Clone, shape Shape, w Writes) (Captured, error) {
	k := capture{Writes: w, clone: c, shape: shape, before: object.NewFinder(c.Objects, shape.Tree), edits: object.Edits{}}
	k.Files = slices.DeleteFunc(slices.Clone(w.Files), func(path string) bool { return path == ".git" || strings.HasPrefix(path, ".git/") })
	if err := k.remove(); err != nil {
		return Captured{}, err
	}
	if err := k.findIgnored(ctx); err != nil {
		return Captured{}, err
	}
	files, err := k.selectFiles()
	if err != nil {
		return Captured{}, err
	}
	for _, f := range files {
		if err := k.add(f.path); err != nil {
			return Captured{}, err
		}
	}
	return k.finish(ctx)
}

type capture struct {
	Writes
	clone  *clone.Clone
	shape  Shape
	before *object.Finder
	edits  object.Edits // to the view's tree

	carried  map[string]bool
	ignored  map[string]bool // new or carried files that 'git add' would not take
	output   map[string]bool // those of them that are evidently build output
	tooLarge []string
	dropped  []Dropped
}

// remove deletes what was removed, and each directory whose place a file has taken, even a file that is left out.
func (k *capture) remove() error {
	for _, path := range k.Files {
		if was, err := k.before.Find(path); err != nil {
			return err
		} else if was.Mode == object.Directory {
			k.Removed = append(slices.Clip(k.Removed), path)
		}
	}
	for _, path := range k.Removed {
		k.edits[path] = object.Entry{}
	}
	return nil
}

// written is a file of the workspace.
type written struct {
	path string
	fs.FileInfo
}

// selectFiles returns the files to store: all that are not ignored, and as many of the others as are worth keeping and fit.
func (k *capture) selectFiles() ([]written, error) {
	var files, ignored []written
	for _, path := range k.Files {
		info, err := os.Lstat(filepath.Join(k.Root, path))
		switch {
		case err != nil:
			return nil, err
		case !k.ignored[path]:
			files = append(files, written{path, info})
		case info.Mode().IsRegular(), info.Mode()&fs.ModeSymlink != 0:
			ignored = append(ignored, written{path, info})
		}
	}
	ignored, err := k.withoutOutput(ignored)
	if err != nil {
		return nil, err
	}
	return k.withinLimits(files, ignored)
}

func (k *capture) drop(path, reason string) {
	if d := (Dropped{path, reason}); !slices.Contains(k.dropped, d) {
		k.dropped = append(k.dropped, d)
	}
}

func (k *capture) add(path string) error {
	if dir := ReservedPart(path); dir != "" {
		k.drop(dir, "Git reserves its name")
		return nil
	}
	was, err := k.before.Find(path)
	if err != nil {
		return err
	}
	mode, data, err := readFile(filepath.Join(k.Root, path), math.MaxInt64) // withinLimits has allowed for it
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	switch {
	case mode == "":
		k.drop(path, "it is not a file, link or directory")
		k.edits[path] = object.Entry{}
		return nil
	case mode == object.Symlink && strings.EqualFold(filepath.Base(path), ".gitmodules"):
		k.drop(path, "Git allows no link of that name")
		return nil
	}
	id := k.clone.Format.BlobID(data)
	if sum := k.shape.Large[path]; sum != "" && sum == sha256Hex(data) {
		id = was.ID // still the content that its pointer names
	}
	if id != was.ID {
		if id, err = k.clone.Objects.Write(object.BlobKind, data); err != nil {
			return err
		}
	}
	k.edits[path] = object.Entry{Mode: mode, ID: id}
	return nil
}

// finish carries the view's changes over to the full tree, and sets the ignored files aside.
func (k *capture) finish(ctx context.Context) (Captured, error) {
	after, err := object.Edit(k.clone.Objects, k.shape.Tree, k.edits)
	if err != nil {
		return Captured{}, err
	}
	changes, err := object.Diff(k.clone.Objects, k.shape.Tree, after)
	if err != nil {
		return Captured{}, err
	}
	aside, err := k.setAside(ctx, after, changes)
	if err != nil {
		return Captured{}, err
	}
	edits, salvage := object.Edits{}, object.Edits{}
	for _, change := range changes {
		switch reason := k.shape.protects(change.Path); {
		case k.output[change.Path] && aside[change.Path].Exists():
			delete(aside, change.Path)
		case reason != "":
			k.dropped = append(k.dropped, Dropped{change.Path, reason})
			salvage[change.Path] = change.New
			delete(aside, change.Path)
		case !aside[change.Path].Exists():
			edits[change.Path] = change.New
		}
	}
	for path := range aside {
		if k.carried[path] {
			edits[path] = object.Entry{}
		}
	}
	tree, err := object.Edit(k.clone.Objects, k.shape.Full, edits)
	return Captured{Tree: tree, Ignored: aside, TooLarge: k.tooLarge, Dropped: k.dropped, Salvage: salvage}, err
}

// setAside returns the ignored files in the tree after, less those that a file of the project has moved to.
func (k *capture) setAside(ctx context.Context, after object.ID, changes []object.Change) (object.Edits, error) {
	aside, tree := object.Edits{}, object.NewFinder(k.clone.Objects, after)
	for path := range k.ignored {
		e, err := tree.Find(path)
		if err != nil {
			return nil, err
		}
		if e.Leaf().Exists() {
			aside[path] = e
		}
	}
	if len(aside) == 0 {
		return aside, nil
	}
	moved, err := k.moved(ctx, changes)
	for _, path := range moved {
		delete(aside, path)
	}
	return aside, err
}

// readFile returns a file's content or a link's target; anything else has no mode.
func readFile(path string, mostBytes int64) (object.Mode, []byte, error) {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return "", nil, err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(path)
		return object.Symlink, []byte(target), err
	case !info.Mode().IsRegular():
		return "", nil, nil
	case info.Size() > mostBytes:
		return "", nil, fmt.Errorf("%w: the limit is %d MiB", errTooLarge, MaxBytes>>20)
	case info.Mode()&0o400 == 0:
		if err := os.Chmod(path, info.Mode()|0o400); err != nil {
			return "", nil, err
		}
	}
	data, err := os.ReadFile(path)
	if info.Mode()&0o100 != 0 {
		return object.Executable, data, err
	}
	return object.Regular, data, err
}

func sha256Hex(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
