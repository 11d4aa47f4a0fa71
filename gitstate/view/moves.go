package view

import (
	"context"
	"maps"
	"path"
	"slices"

	"git-dst/gitstate/object"
)

// moved returns the new files that are files of the project under another name.
// Leaving out one that is ignored would turn a move into a deletion.
func (k *capture) moved(ctx context.Context, changes []object.Change) ([]string, error) {
	gone, added, ignored := object.Edits{}, object.Edits{}, object.Edits{}
	for _, c := range changes {
		switch {
		case k.ignored[c.Path] && c.New.Exists():
			ignored[c.Path] = c.New
		case !c.New.Exists() && !k.carried[c.Path]:
			gone[c.Path] = c.Old
		case !c.Old.Exists():
			added[c.Path] = c.New
		}
	}
	// Each pairing uses up a file that is gone, so the best evidence comes first. Ordinary files
	// come before ignored ones, so that the backup copy of a renamed file is not taken for the file.
	var moved []string
	for _, pair := range []pairing{k.byNameAndContent, k.bySimilarity, k.byName} {
		for _, arrived := range []object.Edits{added, ignored} {
			if len(gone) == 0 || len(arrived) == 0 {
				continue
			}
			renames, err := pair(ctx, gone, arrived)
			if err != nil {
				return nil, err
			}
			for from, to := range renames {
				delete(gone, from)
				delete(arrived, to)
				moved = append(moved, to)
			}
		}
	}
	return moved, nil
}

// A pairing maps some files that are gone to the files that have taken their place.
type pairing func(ctx context.Context, gone, arrived object.Edits) (map[string]string, error)

func (k *capture) byNameAndContent(_ context.Context, gone, arrived object.Edits) (map[string]string, error) {
	return pairByKey(gone, arrived, func(file string, e object.Entry) string { return path.Base(file) + "/" + string(e.ID) }), nil
}

// byName finds a file that moved and was rewritten. Build output is left out, as it is named after its source.
func (k *capture) byName(_ context.Context, gone, arrived object.Edits) (map[string]string, error) {
	arrived = maps.Clone(arrived)
	maps.DeleteFunc(arrived, func(file string, _ object.Entry) bool { return k.output[file] })
	return pairByKey(gone, arrived, func(file string, _ object.Entry) string { return path.Base(file) }), nil
}

func pairByKey(gone, arrived object.Edits, key func(file string, e object.Entry) string) map[string]string {
	waiting, pairs := map[string][]string{}, map[string]string{}
	for _, file := range slices.Sorted(maps.Keys(arrived)) {
		k := key(file, arrived[file])
		waiting[k] = append(waiting[k], file)
	}
	for _, file := range slices.Sorted(maps.Keys(gone)) {
		if k := key(file, gone[file]); len(waiting[k]) > 0 {
			pairs[file], waiting[k] = waiting[k][0], waiting[k][1:]
		}
	}
	return pairs
}

// bySimilarity asks Git.
func (k *capture) bySimilarity(ctx context.Context, gone, arrived object.Edits) (map[string]string, error) {
	if err := k.resolvePointers(gone, arrived); err != nil {
		return nil, err
	}
	from, err := object.Edit(k.clone.Objects, "", gone)
	if err != nil {
		return nil, err
	}
	to, err := object.Edit(k.clone.Objects, "", arrived)
	if err != nil {
		return nil, err
	}
	return k.clone.Renames(ctx, from, to)
}

// resolvePointers replaces each LFS pointer in gone by the file in arrived that has its content, so that Git can pair them.
func (k *capture) resolvePointers(gone, arrived object.Edits) error {
	pointers := map[string]string{}
	for file := range gone {
		if sum := k.shape.Large[file]; sum != "" {
			pointers[sum] = file
		}
	}
	if len(pointers) == 0 {
		return nil
	}
	for _, e := range arrived {
		data, err := k.clone.Objects.Read(e.ID)
		if err != nil {
			return err
		}
		if file, ok := pointers[sha256Hex(data)]; ok {
			gone[file] = e
		}
	}
	return nil
}
