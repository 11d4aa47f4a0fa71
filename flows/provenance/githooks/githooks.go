// Package githooks makes Git call 'git dst git-hook', beside whatever hooks and
// hook manager a repository already has.
package githooks

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
)

// Name is one of Git's hooks.
type Name string

// The hooks that we use.
const (
	PreCommit        Name = "pre-commit"
	PrepareCommitMsg Name = "prepare-commit-msg"
	CommitMsg        Name = "commit-msg"
	PostCommit       Name = "post-commit"
	PostRewrite      Name = "post-rewrite"
	PrePush          Name = "pre-push"
)

// Names returns the hooks that we use.
func Names() []Name {
	return []Name{PreCommit, PrepareCommitMsg, CommitMsg, PostCommit, PostRewrite, PrePush}
}

// readsInput reports whether Git gives the hook lines on standard input.
func (n Name) readsInput() bool { return n == PostRewrite || n == PrePush }

// Manager is the program that owns a hook's script.
type Manager string

// The owners of scripts.
const (
	Git       Manager = "git"
	Husky     Manager = "husky"
	Lefthook  Manager = "lefthook"
	Framework Manager = "pre-commit"
)

// Hook is the state of one hook.
type Hook struct {
	Name      Name    `json:"name"`
	Manager   Manager `json:"manager"`
	File      string  `json:"file"` // holds our lines, or would
	Installed bool    `json:"installed"`
}

// State is the state of a repository's hooks.
type State struct {
	Dir    string `json:"dir"`    // where Git looks for hooks
	Shared bool   `json:"shared"` // other repositories may use Dir too
	Hooks  []Hook `json:"hooks"`
}

// Any reports whether some hook calls us.
func (s State) Any() bool { return len(s.Missing()) < len(s.Hooks) }

// Missing returns the hooks that do not call us.
func (s State) Missing() (names []Name) {
	for _, hook := range s.Hooks {
		if !hook.Installed {
			names = append(names, hook.Name)
		}
	}
	return names
}

// Options adjust Install and Remove.
type Options struct {
	// Shared is the user's consent to alter a directory that other repositories may use.
	Shared bool
}

// Status returns the state of the hooks of the work tree that contains dir.
func Status(ctx context.Context, dir string) (State, error) {
	s, err := locate(ctx, dir)
	if err != nil {
		return State{}, err
	}
	return s.state(), nil
}

// Install adds our lines to every hook, or brings them up to date.
func Install(ctx context.Context, dir string, opts Options) (State, error) {
	s, err := locate(ctx, dir)
	if err != nil {
		return State{}, err
	}
	if err := s.mayAlter(opts, next.HooksInstall); err != nil {
		return s.state(), err
	}
	if err := os.MkdirAll(s.dir, 0o755); err != nil {
		return s.state(), fault.Setup.Errorf("core.hooksPath names no directory for hooks: %w", err).
			Next(next.Do("run 'git config --show-origin core.hooksPath' to see where it is set"))
	}
	hooks := s.state().Hooks
	if slices.ContainsFunc(hooks, func(h Hook) bool { return h.Manager == Lefthook }) {
		if err := s.extendLefthook(); err != nil {
			return s.state(), err
		}
	}
	for _, hook := range hooks {
		if hook.Manager != Lefthook {
			if err := hook.script().add(); err != nil {
				return s.state(), fault.Setup.Errorf("install the %s hook: %w", hook.Name, err).Next(next.Do("mend that"), installAgain())
			}
		}
	}
	return s.state(), nil
}

// installAgain is the step after mending whatever stopped Install.
func installAgain() next.Action { return next.HooksInstall.On().With(next.Git).Saying("again").Then() }

// Remove undoes Install, leaving other hooks as they were before it.
func Remove(ctx context.Context, dir string, opts Options) (State, error) {
	s, err := locate(ctx, dir)
	if err != nil {
		return State{}, err
	}
	before := s.state()
	if before.Any() {
		if err := s.mayAlter(opts, next.HooksRemove); err != nil {
			return before, err
		}
	} else if s.shared {
		return before, nil
	}
	for _, hook := range before.Hooks {
		if hook.Manager == Lefthook {
			// It keeps the scripts that it displaced, and restores them when it is uninstalled.
			hook.File = filepath.Join(s.dir, string(hook.Name)+".old")
		}
		if err := hook.script().remove(); err != nil {
			return s.state(), fault.Setup.Errorf("remove the %s hook: %w", hook.Name, err)
		}
	}
	err = s.retractLefthook()
	return s.state(), fault.Setup.Wrap(err)
}
