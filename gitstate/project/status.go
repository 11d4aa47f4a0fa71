package project

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
)

// Busy names the operation that Git has stopped in the middle of, or returns "".
func (p *Project) Busy() string {
	for _, op := range []struct{ marker, name string }{
		{"rebase-merge", "rebase"}, {"rebase-apply/applying", "am"}, {"rebase-apply", "rebase"},
		{"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if _, err := os.Lstat(filepath.Join(p.GitDir, op.marker)); err == nil {
			return op.name
		}
	}
	return ""
}

// Uncommitted lists the files at or beneath paths, or anywhere if there are
// none, that are staged, edited, deleted or untracked. Ignored files are not listed.
func (p *Project) Uncommitted(ctx context.Context, paths []string) ([]string, error) {
	args := []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all", "--"}
	out, err := p.Git().With("GIT_LITERAL_PATHSPECS=1").Run(ctx, append(args, paths...)...)
	var files []string
	for _, record := range git.Split(out) {
		if !strings.HasSuffix(record, "/") { // another repository
			files = append(files, record[len("XY "):])
		}
	}
	return files, err
}

// Ignored lists the ignored files at or beneath paths.
func (p *Project) Ignored(ctx context.Context, paths []string) ([]string, error) {
	args := []string{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"}
	out, err := p.Git().With("GIT_LITERAL_PATHSPECS=1").Run(ctx, append(args, paths...)...)
	return git.Split(out), err
}

// Staged is a path's entry in the index.
type Staged struct {
	object.Entry
	Sparse   bool // left out of a sparse checkout, so being absent is not being deleted
	Assumed  bool // Git was told to assume that it is unchanged
	Unmerged bool
}

// Index returns the index's entries at paths, and perhaps others.
func (p *Project) Index(ctx context.Context, paths []string) (map[string]Staged, error) {
	const mostArguments = 64 // beyond this, listing everything is quicker than matching
	if len(paths) > mostArguments {
		paths = nil
	}
	return ReadIndex(ctx, p.Git(), paths)
}

// ReadIndex returns the entries of repo's index at or beneath paths, or all of them.
func ReadIndex(ctx context.Context, repo git.Repo, paths []string) (map[string]Staged, error) {
	out, err := repo.With("GIT_LITERAL_PATHSPECS=1").Run(ctx, append([]string{"ls-files", "-z", "--stage", "-v", "--"}, paths...)...)
	index := map[string]Staged{}
	for _, record := range git.Split(out) {
		meta, path, _ := strings.Cut(record, "\t")
		f := strings.Fields(meta) // tag, mode, ID, stage
		tag := strings.ToUpper(f[0])
		index[path] = Staged{
			Entry:  object.Entry{Mode: object.Mode(f[1]), ID: object.ID(f[2])},
			Sparse: tag == "S", Assumed: tag != f[0], Unmerged: f[3] != "0",
		}
	}
	return index, err
}

// HooksDir returns the directory that Git runs hooks from.
func (p *Project) HooksDir(ctx context.Context) (string, error) {
	return p.Git().Line(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
}

// OldestGit is the oldest version of Git that is supported.
const OldestGit = "2.39"

// GitVersion returns the installed Git's version, with an error if it is too old.
func GitVersion(ctx context.Context) (string, error) {
	line, err := git.User("").Line(ctx, "version")
	if err != nil {
		return "", err
	}
	version := strings.TrimPrefix(line, "git version ")
	number := func(version string) int {
		var major, minor int
		_, _ = fmt.Sscanf(version, "%d.%d", &major, &minor) // unreadable counts as old
		return major*1000 + minor
	}
	if number(version) < number(OldestGit) {
		return version, fmt.Errorf("version %s is older than %s", version, OldestGit)
	}
	return version, nil
}
