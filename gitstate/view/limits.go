package view

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"git-dst/gitstate/clone"
	"git-dst/gitstate/object"
)

// The most that one result may add to its baseline. What it removes or replaces
// counts in its favour, so moving or editing a large file needs no room.
const (
	MaxBytes = 64 << 20
	MaxFiles = 20_000
)

// errTooLarge means that the changes exceed MaxBytes or MaxFiles.
var errTooLarge = errors.New("the result is too large")

// amount is a number of files and their size together.
type amount struct {
	files int
	bytes int64
}

func (a amount) plus(files ...written) amount {
	for _, f := range files {
		a.files, a.bytes = a.files+1, a.bytes+f.Size()
	}
	return a
}

func (a amount) fits() bool { return a.files <= MaxFiles && a.bytes <= MaxBytes }

// withinLimits returns files, which must fit, and as many of the ignored ones as there is room for.
func (k *capture) withinLimits(files, ignored []written) ([]written, error) {
	if all := slices.Concat(files, ignored); (amount{}).plus(all...).fits() {
		return all, nil
	}
	freed, err := k.freed()
	if err != nil {
		return nil, err
	}
	added := amount{-freed.files, -freed.bytes}.plus(files...)
	bySize := func(a, b written) int { return cmp.Compare(a.Size(), b.Size()) }
	switch {
	case added.files > MaxFiles:
		return nil, fmt.Errorf("%w: it adds %d files, and the limit is %d", errTooLarge, added.files, MaxFiles)
	case added.bytes > MaxBytes:
		return nil, fmt.Errorf("%w: with %s it passes the limit of %d MiB", errTooLarge, slices.MaxFunc(files, bySize).path, MaxBytes>>20)
	}
	slices.SortStableFunc(ignored, bySize)
	for _, f := range ignored {
		switch {
		case added.plus(f).fits():
			added, files = added.plus(f), append(files, f)
		case !k.output[f.path]:
			k.tooLarge = append(k.tooLarge, f.path)
		}
	}
	return files, nil
}

// freed measures the view's files that were removed or written again.
func (k *capture) freed() (amount, error) {
	files, err := k.filesAt(slices.Concat(k.Removed, k.Files))
	freed := amount{files: len(files)}
	for path, e := range files {
		freed.bytes += k.shownSize(path, e)
	}
	return freed, err
}

// filesAt returns the view's files that are at or beneath paths.
func (k *capture) filesAt(paths []string) (object.Edits, error) {
	files := object.Edits{}
	for _, path := range paths {
		e, err := k.before.Find(path)
		if err != nil {
			return nil, err
		}
		if e.Leaf().Exists() {
			files[path] = e
			continue
		}
		beneath, err := object.Diff(k.clone.Objects, "", e.ID)
		if err != nil {
			return nil, err
		}
		for _, file := range beneath {
			files[path+"/"+file.Path] = file.New
		}
	}
	return files, nil
}

// shownSize is the size that a file had in the view.
func (k *capture) shownSize(path string, file object.Entry) int64 {
	data, _ := k.clone.Objects.Read(file.ID) // unreadable, it allows for nothing
	if p, ok := clone.ParsePointer(data); ok && k.shape.Large[path] != "" {
		return p.Size
	}
	return int64(len(data))
}
