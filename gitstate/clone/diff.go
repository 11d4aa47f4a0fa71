package clone

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
)

// Diff returns what 'git diff' shows between two trees of the clone. It runs in
// the project, so the user's diff settings apply and paths mean what they do there.
func (c *Clone) Diff(ctx context.Context, in git.Repo, from, to object.ID, options, paths []string) ([]byte, error) {
	// Unless asked for, no external program is run on a worker's files.
	args := slices.Concat([]string{"diff", "--no-ext-diff", "--no-textconv", "--no-relative", "--no-color"}, options, []string{string(from), string(to), "--"}, paths)
	return in.Borrowing(c.ObjectDir()).Run(ctx, args...)
}

// Changed lists the files that differ between two trees.
func (c *Clone) Changed(from, to object.ID) ([]string, error) {
	changes, err := object.Diff(c.Objects, from, to)
	return object.Paths(changes), err
}

// Renames maps each file that Git finds renamed between two trees to its new name. Empty files are like no other.
func (c *Clone) Renames(ctx context.Context, from, to object.ID) (map[string]string, error) {
	out, err := c.Git().Run(ctx, "diff-tree", "-r", "-z", "-M", "--no-rename-empty", "--diff-filter=R", "--name-status", string(from), string(to))
	if err != nil {
		return nil, err
	}
	renames := map[string]string{}
	for record := range slices.Chunk(git.Split(out), 3) { // the status, and both names
		renames[record[1]] = record[2]
	}
	return renames, nil
}

// Grep returns the files of a tree that hold each of some words, none of which has a line break.
func (c *Clone) Grep(ctx context.Context, tree object.ID, words []string) (map[string][]string, error) {
	out, err := c.Git().Feed(ctx, strings.NewReader(strings.Join(words, "\n")), "grep", "-z", "-I", "--only-matching", "--fixed-strings", "-f", "-", string(tree))
	if err != nil && !git.Exited(err, 1) {
		return nil, err
	}
	files := map[string][]string{}
	for rest := string(out); rest != ""; { // "TREE:FILE", a NUL, and the word on the rest of the line
		var file, word string
		file, rest, _ = strings.Cut(strings.TrimPrefix(rest, string(tree)+":"), "\x00")
		word, rest, _ = strings.Cut(rest, "\n")
		files[word] = append(files[word], file)
	}
	return files, nil
}

// Stat measures a change. Binary files count no lines.
type Stat struct {
	Files   int `json:"files"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

// Stat measures the change between two trees.
func (c *Clone) Stat(ctx context.Context, from, to object.ID) (s Stat, err error) {
	if from == to {
		return s, nil
	}
	out, err := c.Git().Run(ctx, "diff-tree", "-r", "-M", "--numstat", string(from), string(to))
	for line := range strings.Lines(string(out)) {
		var added, removed int
		_, _ = fmt.Sscan(line, &added, &removed) // a binary file has dashes
		s = Stat{s.Files + 1, s.Added + added, s.Removed + removed}
	}
	return s, err
}
