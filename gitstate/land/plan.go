package land

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"

	"git-dst/gitstate/object"
)

// Plan is what landing a change would do to the work tree.
type Plan struct {
	// Conflicts are files that the user has changed too. Landing writes markers
	// in those that are text, and leaves the user's version of the others.
	Conflicts []string
	// Obstacles are the user's files and directories that stand where the
	// change needs the other kind. With any, the plan cannot be landed.
	Obstacles []string

	changes []object.Change
	merged  object.ID         // the tree that the changes lead to
	before  map[string]string // each path's fingerprint when it was read
}

// Plan merges the change between two trees with the work tree, and writes nothing there.
func (s Site) Plan(ctx context.Context, from, to object.ID) (*Plan, error) {
	wanted, err := object.Diff(s.Clone.Objects, from, to)
	if err != nil {
		return nil, err
	}
	p := &Plan{Obstacles: s.obstacles(wanted), before: map[string]string{}}
	if len(p.Obstacles) > 0 {
		return p, nil
	}
	paths := object.Paths(wanted)
	for _, path := range paths {
		if p.before[path], err = s.fingerprintAt(path); err != nil {
			return nil, err
		}
	}
	work, err := s.Snapshot(ctx, from, paths)
	if err != nil {
		return nil, err
	}
	merged, conflicts, err := s.Clone.Merge(ctx, from, work, to)
	if err != nil {
		return nil, err
	}
	p.Conflicts, p.merged = conflicts, merged
	if p.changes, err = object.Diff(s.Clone.Objects, work, merged); err != nil {
		return nil, err
	}
	for _, change := range p.changes {
		// Where kinds conflict, Git moves a side to a name of its own making.
		if _, read := p.before[change.Path]; !read {
			p.Obstacles = conflicts
		}
	}
	return p, nil
}

func (s Site) obstacles(changes []object.Change) []string {
	leaving := map[string]bool{}
	for _, change := range changes {
		leaving[change.Path] = !change.New.Exists()
	}
	var found []string
	for _, change := range changes {
		if !change.New.Exists() {
			continue
		}
		for dir := range object.Parents(change.Path) {
			if info := s.lstat(dir); info != nil && !info.IsDir() && !leaving[dir] {
				found = append(found, dir)
			}
		}
		switch info := s.lstat(change.Path); {
		case info == nil, info.Mode().IsRegular(), info.Mode()&fs.ModeSymlink != 0:
		case info.IsDir():
			found = append(found, s.staying(change.Path, leaving)...)
		default:
			found = append(found, change.Path)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// staying returns the first file beneath dir that is not leaving, if there is one.
func (s Site) staying(dir string, leaving map[string]bool) (found []string) {
	_ = filepath.WalkDir(filepath.Join(s.Project.Root, dir), func(file string, d fs.DirEntry, err error) error {
		name := filepath.ToSlash(file[len(s.Project.Root)+1:])
		if err != nil || !d.IsDir() && !leaving[name] {
			found = []string{name}
			return fs.SkipAll
		}
		return nil
	})
	return found
}
