package view

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
)

// findIgnored notes which of the new and carried files are ignored and not wanted.
func (k *capture) findIgnored(ctx context.Context) error {
	carried, err := object.Diff(k.clone.Objects, "", k.Carried)
	if err != nil {
		return err
	}
	fresh := object.Paths(carried)
	k.carried = pathSet(fresh)
	for _, file := range k.Files {
		was, err := k.before.Find(file)
		if err != nil {
			return err
		}
		if !was.Leaf().Exists() {
			fresh = append(fresh, file)
		}
	}
	ignored, err := k.checkIgnore(ctx, slices.DeleteFunc(fresh, k.Wanted))
	k.ignored = pathSet(ignored)
	return err
}

func pathSet(paths []string) map[string]bool {
	set := make(map[string]bool, len(paths))
	for _, file := range paths {
		set[file] = true
	}
	return set
}

// checkIgnore returns those of the new files that 'git add' would not take. Git
// itself decides, in a scratch directory that holds only the ignore files.
func (k *capture) checkIgnore(ctx context.Context, fresh []string) ([]string, error) {
	if len(fresh) == 0 {
		return nil, nil
	}
	rules, err := k.ignoreFiles(fresh)
	if err != nil || len(rules) == 0 && !hasPattern(k.Excludes) {
		return nil, err
	}
	scratch, err := k.clone.Scratch()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	tree, excludes := filepath.Join(scratch, "tree"), filepath.Join(scratch, "excludes")
	err = errors.Join(os.Mkdir(tree, 0o700), os.WriteFile(excludes, k.Excludes, 0o600))
	for name, data := range rules {
		file := filepath.Join(tree, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, data, 0o600))
	}
	if err != nil {
		return nil, err
	}
	asked := make([]string, len(fresh))
	for i, name := range fresh {
		asked[i] = "./" + name // a leading colon would be read as pathspec magic
	}
	out, err := k.clone.Git().In(tree).With("GIT_WORK_TREE="+tree, "GIT_FLUSH=0").Config("core.bare=false", "core.excludesFile="+excludes).
		Feed(ctx, git.Join(asked), "check-ignore", "--no-index", "-z", "--stdin")
	if err != nil && !git.Exited(err, 1) {
		return nil, err
	}
	ignored := git.Split(out)
	for i, name := range ignored {
		ignored[i] = strings.TrimPrefix(name, "./")
	}
	return ignored, nil
}

// hasPattern reports whether an ignore file is more than comments, which is all that 'git init' writes.
func hasPattern(rules []byte) bool {
	for line := range bytes.Lines(rules) {
		if line[0] != '#' && line[0] != '\n' {
			return true
		}
	}
	return false
}

// ignoreFiles returns the ignore files above the new files, as the worker left them.
func (k *capture) ignoreFiles(fresh []string) (map[string][]byte, error) {
	const name = ".gitignore"
	written := map[string]bool{}
	for _, file := range k.Files {
		if path.Base(file) == name {
			written[file] = true
		}
	}
	candidates := map[string]bool{name: true}
	for _, file := range fresh {
		for dir := range object.Parents(file) {
			candidates[dir+"/"+name] = true
		}
	}
	rules, room := map[string][]byte{}, int64(MaxBytes) // for all together, as sparse files cost a worker nothing
	for file := range candidates {
		var data []byte
		var err error
		mode := object.Regular
		if written[file] {
			mode, data, err = readFile(filepath.Join(k.Root, file), room)
			room -= int64(len(data))
		} else if !k.removed(file) {
			data, err = k.before.Content(file)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		if mode.IsFile() && len(data) > 0 {
			rules[file] = data
		}
	}
	return rules, nil
}

func (k *capture) removed(file string) bool {
	for start := range object.Parents(file + "/") {
		if _, ok := k.edits[start]; ok {
			return true
		}
	}
	return false
}
