// Package environment runs commands in a sandbox on a tree of the clone, with the project's
// toolchain, prepared files, build cache and whatever the user granted. Workers, checks
// and shells all run in an environment.
//
// The methods of Environment are all that a caller can do with one: run, serve the relay,
// take a snapshot, and close. None hands out a sandbox or a workspace, so that an
// environment on another machine could offer the same.
package environment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/gitstate/object"
	"git-dst/gitstate/view"
	"git-dst/isolate/relay"
	"git-dst/isolate/sandbox"
	"git-dst/isolate/toolchain"
	"git-dst/isolate/worker"
	"git-dst/isolate/workspace"
)

// Request says what an environment is for.
type Request struct {
	Tree     object.ID
	Known    view.Known // see settings.Policy
	Commands []string   // that will run, so that their tools are shared
	ReadOnly bool
	Worker   *worker.Program // that will run, with a relay; nil for checks and shells
	Dir      string          // for the workspace, if it must outlive a crash

	bare bool // without the prepare command's files
}

// Environment is a running sandbox on a workspace.
type Environment struct {
	box       *sandbox.Box
	view      *view.View
	workspace *workspace.Workspace
	layout    Layout
	kit       toolchain.Kit
	worker    *worker.Program
	kept      bool

	repo     *repo.Repo
	settings *settings.Settings
	scratch  string
	cache    *buildCache
	stopped  []func() // when the sandbox has stopped
	released []func() // when the environment is closed
}

// Open starts an environment.
func Open(ctx context.Context, r *repo.Repo, s *settings.Settings, req Request) (*Environment, error) {
	noOverlay := r.NoOverlayFile() // remembered until the machine restarts
	kind := workspace.Overlay
	if _, err := os.Stat(noOverlay); s.Workspace == string(workspace.Copy) || s.Workspace == settings.Auto && err == nil {
		kind = workspace.Copy
	}
	e, err := open(ctx, r, s, req, kind)
	if s.Workspace == settings.Auto && kind == workspace.Overlay && refused(err) {
		if e, err = open(ctx, r, s, req, workspace.Copy); err == nil {
			_ = os.WriteFile(noOverlay, nil, 0o600) // at worst the next environment tries again
		}
	}
	if refused(err) {
		return nil, fault.Setup.Errorf("%w", err).Next(next.Doctor.On().Saying("for the fix"))
	}
	return e, fault.Setup.Wrap(err)
}

// refused reports whether it is the machine that would not start a sandbox.
func refused(err error) bool {
	return errors.Is(err, sandbox.ErrNoOverlay) || errors.Is(err, sandbox.ErrUnavailable)
}

func open(ctx context.Context, r *repo.Repo, s *settings.Settings, req Request, kind workspace.Kind) (*Environment, error) {
	e := &Environment{repo: r, settings: s, worker: req.Worker}
	if err := e.start(ctx, req, kind); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

func (e *Environment) start(ctx context.Context, req Request, kind workspace.Kind) (err error) {
	if e.view, err = e.repo.Views().Open(ctx, req.Tree, e.settings.Policy(req.Known)); err != nil {
		return err
	}
	e.layout.Shape, e.released = e.view.Shape, append(e.released, e.view.Close)
	if err := e.makeScratch(); err != nil {
		return err
	}
	if err := e.discover(req, kind); err != nil {
		return err
	}
	layers, err := e.preparedLayers(ctx, req)
	if err != nil {
		return err
	}
	dir := cmp.Or(req.Dir, filepath.Join(e.scratch, "tree"))
	if e.workspace, err = workspace.New(kind, dir, layers, e.repo.IdleTreesDir()); err != nil {
		return errors.Join(err, workspace.RemoveAll(dir))
	}
	e.released = append(e.released, func() {
		if !e.kept {
			_ = e.workspace.Release() // gc removes what is left
		}
	})
	spec, err := e.spec(req, kind)
	if err != nil {
		return err
	}
	if e.box, err = sandbox.Start(ctx, spec); err != nil {
		return err
	}
	e.forwardPorts()
	if err := e.outdateCache(ctx); err != nil {
		return err
	}
	return e.startService(ctx)
}

func (e *Environment) discover(req Request, kind workspace.Kind) error {
	files, err := e.view.Files()
	if err != nil {
		return err
	}
	p := host(e.repo, e.settings, req.Commands)
	p.Files, p.ReadFile, p.Overlay = files, e.view.ReadFile, kind == workspace.Overlay
	e.kit, err = toolchain.Discover(p)
	return err
}

func (e *Environment) spec(req Request, kind workspace.Kind) (sandbox.Spec, error) {
	root := e.repo.Project.Root
	home, _ := os.UserHomeDir()
	tree := e.workspace.Mount(root)
	tree.Sealed = req.ReadOnly
	granted, env, err := e.grants()
	if err != nil {
		return sandbox.Spec{}, err
	}
	var workerMounts []sandbox.Mount
	var workerPorts []int
	if e.worker != nil {
		workerMounts, workerPorts = e.worker.Mounts(), []int{relay.Port}
	}
	spec := sandbox.Spec{
		Mounts: slices.Concat([]sandbox.Mount{tree, {Source: e.view.Objects, Target: view.ObjectsTarget}}, e.kit.Mounts, workerMounts, granted),
		Hide:   []string{home, repo.StateDir(), settings.ConfigDir(), e.repo.Project.MainRoot(), e.repo.Project.CommonDir},
		Dir:    root,
		Env:    slices.Concat([]string{"GIT_TERMINAL_PROMPT=0", "GIT_PAGER=cat"}, e.kit.Env, env),
		Ports:  slices.Concat(workerPorts, e.settings.Sandbox.Ports),
		Limits: sandbox.Limits{Processes: e.settings.Sandbox.Processes, Memory: int64(e.settings.Sandbox.MemoryMiB) << 20},
	}
	if kind == workspace.Overlay {
		spec.Scratch = e.scratch
	}
	for _, m := range spec.Mounts {
		if inside, ok := strings.CutPrefix(m.Target, root+"/"); ok {
			e.layout.Foreign = append(e.layout.Foreign, inside)
		}
	}
	if e.kit.Cached {
		mount, err := e.mountCache(kind, req.ReadOnly)
		if err != nil {
			return spec, fmt.Errorf("open the build cache: %w", err)
		}
		spec.Mounts = append(spec.Mounts, mount)
	}
	return spec, nil
}

// Stop ends everything in the sandbox. A Snapshot can then be taken.
func (e *Environment) Stop() {
	if e.box != nil {
		e.box.Close()
	}
	for _, f := range e.stopped {
		f()
	}
	e.stopped = nil
}

// Keep makes Close leave the workspace where Request.Dir put it.
func (e *Environment) Keep() { e.kept = true }

// Close stops the environment and disposes of it.
func (e *Environment) Close() {
	e.Stop()
	for _, f := range slices.Backward(e.released) {
		f()
	}
	e.released = nil
}
