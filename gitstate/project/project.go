// Package project reads the user's repository. All but [FindWithoutGit] uses the git binary, so
// that it works wherever Git does.
package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"git-dst/gitstate/git"
	"git-dst/gitstate/object"
)

// idKey is the one entry that we keep in the project's Git config.
const idKey = "dst.id"

var (
	// ErrNotFound means that a directory is in no Git work tree.
	ErrNotFound = errors.New("not in a Git work tree")
	// ErrNoCommits means that HEAD is unborn.
	ErrNoCommits = errors.New("this repository has no commits yet, and a worker starts from one")
)

// Project is one work tree of the user's repository.
type Project struct {
	Root      string
	GitDir    string
	CommonDir string // shared by linked work trees
	Prefix    string // from Root to the directory that Find was given: empty, or ending in a slash
	Format    object.Format
	ID        string // names the project's state; empty until SetID

	excludesFile string
	lfsStorage   string
}

// Find returns the work tree that contains dir.
func Find(ctx context.Context, dir string) (*Project, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%w: %s is not a directory", ErrNotFound, dir)
	}
	repo := git.User(dir)
	var config []byte
	var g errgroup.Group
	g.Go(func() (err error) {
		config, err = repo.Run(ctx, "config", "-z", "--show-scope", "--type=path", "--get-regexp", `^(dst\.id|core\.excludesfile|lfs\.storage)$`)
		return err
	})
	out, err := repo.Line(ctx, "rev-parse", "--path-format=absolute",
		"--show-toplevel", "--git-dir", "--git-common-dir", "--show-object-format", "--show-prefix")
	configErr := g.Wait()
	if e, ok := errors.AsType[*git.Error](err); ok {
		return nil, fmt.Errorf("%w: %s", ErrNotFound, strings.TrimPrefix(e.Stderr, "fatal: "))
	} else if err != nil {
		return nil, err
	} else if configErr != nil && !git.Exited(configErr, 1) {
		return nil, configErr
	}
	lines := strings.Split(out, "\n")
	if len(lines) != 5 {
		return nil, fmt.Errorf("%w: its path has a line break, or Git is older than %s", ErrNotFound, OldestGit)
	}
	p := &Project{Root: lines[0], GitDir: lines[1], CommonDir: lines[2], Format: object.Format(lines[3]), Prefix: lines[4]}
	for records := git.Split(config); len(records) >= 2; records = records[2:] {
		switch key, value, _ := strings.Cut(records[1], "\n"); {
		case key == "core.excludesfile":
			p.excludesFile = value
		case key == "lfs.storage":
			p.lfsStorage = value
		case records[0] == "local":
			p.ID = value
		}
	}
	return p, nil
}

// Git returns the project's repository, at the top of the work tree.
func (p *Project) Git() git.Repo { return git.User(p.Root) }

// Worktree names this work tree among the repository's: empty for the main one.
// The name survives a move.
func (p *Project) Worktree() string {
	if p.GitDir == p.CommonDir {
		return ""
	}
	return filepath.Base(p.GitDir)
}

// MainRoot is the main work tree, where the repository has the usual layout.
func (p *Project) MainRoot() string {
	if p.Worktree() != "" && filepath.Base(p.CommonDir) == ".git" {
		return filepath.Dir(p.CommonDir)
	}
	return p.Root
}

// LFSObjects is the directory in which git-lfs keeps content.
func (p *Project) LFSObjects() string {
	if filepath.IsAbs(p.lfsStorage) {
		return filepath.Join(p.lfsStorage, "objects")
	}
	return filepath.Join(p.CommonDir, cmp.Or(p.lfsStorage, "lfs"), "objects")
}

// SetID records id in the repository's config.
func (p *Project) SetID(ctx context.Context, id string) error {
	_, err := p.Git().Run(ctx, "config", "--local", "--replace-all", idKey, id)
	if err == nil {
		p.ID = id
	}
	return err
}

// IDAt returns the ID recorded in the repository at commonDir, if there is one.
func IDAt(ctx context.Context, commonDir string) string {
	id, _ := git.User(commonDir).Line(ctx, "config", "--file", "config", "--get", idKey) // no repository, no ID
	return id
}
