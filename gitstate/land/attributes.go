package land

import (
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"

	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
)

const attributesName = ".gitattributes"

// attributeFiles returns the files of tree that can give attributes to paths.
func (s Site) attributeFiles(tree object.ID, paths []string) (object.Edits, error) {
	dirs := map[string]bool{"": true}
	for _, name := range paths {
		for dir := range object.Parents(name) {
			dirs[dir] = true
		}
	}
	finder, files := object.NewFinder(s.Clone.Objects, tree), object.Edits{}
	for dir := range dirs {
		name := path.Join(dir, attributesName)
		if e, err := finder.Find(name); err != nil {
			return nil, err
		} else if e.Mode.IsFile() {
			files[name] = e
		}
	}
	return files, nil
}

// absentAttributes returns those attribute files that the work tree lacks, as a sparse one may. Git finds them in an index.
func (s Site) absentAttributes(tree object.ID, paths []string) (object.Edits, error) {
	files, err := s.attributeFiles(tree, paths)
	maps.DeleteFunc(files, func(name string, _ object.Entry) bool { return s.Has(name) })
	return files, err
}

// underAttributes returns the project's Git in a scratch work tree that holds only tree's attributes for paths.
func (s Site) underAttributes(scratch string, tree object.ID, paths []string) (git.Repo, error) {
	files, err := s.attributeFiles(tree, paths)
	for name, e := range files {
		data, readErr := s.Clone.Objects.Read(e.ID)
		file := filepath.Join(scratch, name)
		err = errors.Join(err, readErr, os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, data, 0o600))
	}
	noIndex := filepath.Join(scratch, ".git", "index")
	return s.Project.Git().In(scratch).With("GIT_DIR="+s.Project.GitDir, "GIT_WORK_TREE="+scratch, "GIT_INDEX_FILE="+noIndex), err
}
