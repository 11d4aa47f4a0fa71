// Package environment sets up a sandbox on a tree of the clone, with the project's
// toolchain, prepared files, build cache and whatever the user granted. Workers,
// checks and shells all run on a rig.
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
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/gitstate/object"
	"git-dst/gitstate/view"
	"git-dst/isolate/sandbox"
	"git-dst/isolate/toolchain"
	"git-dst/isolate/workspace"
)

// Request says what a rig is for.
type Request struct {
	Tree     object.ID
	Known    view.Known // see settings.Policy
	Commands []string   // that will run, so that their tools are shared
	ReadOnly bool
	Mounts   []sandbox.Mount
	Ports    []int  // that the caller will serve
	Dir      string // for the workspace, if it must outlive a crash

	bare bool // without the prepare command's files
}

// Rig is a running sandbox on a workspace.
type Rig struct {
	Box       *sandbox.Box
	View      *view.View
	Workspace *workspace.Workspace
	Kit       toolchain.Kit
	Foreign   []string // paths in the tree that are mount points, and no worker's

	desk     *repo.Desk
	settings *settings.Settings
	scratch  string
	cache    *buildCache
	stopped  []func() // when the sandbox has stopped
	released []func() // when the rig is closed
}

// Open starts a rig.
func Open(ctx context.Context, d *repo.Desk, s *settings.Settings, req Request) (*Rig, error) {
	noOverlay := d.CachePath("no-overlay") // remembered until the machine restarts
	kind := workspace.Overlay
	if _, err := os.Stat(noOverlay); s.Workspace == string(workspace.Copy) || s.Workspace == settings.Auto && err == nil {
		kind = workspace.Copy
	}
	r, err := open(ctx, d, s, req, kind)
	if s.Workspace == settings.Auto && kind == workspace.Overlay && refused(err) {
		if r, err = open(ctx, d, s, req, workspace.Copy); err == nil {
			_ = os.WriteFile(noOverlay, nil, 0o600) // at worst the next rig tries again
		}
	}
	if refused(err) {
		return nil, fault.Setup.Errorf("%w.\nRun 'git dst doctor' for the fix", err)
	}
	return r, fault.Setup.Wrap(err)
}

// refused reports whether it is the machine that would not start a sandbox.
func refused(err error) bool {
	return errors.Is(err, sandbox.ErrNoOverlay) || errors.Is(err, sandbox.ErrUnavailable)
}

func open(ctx context.Context, d *repo.Desk, s *settings.Settings, req Request, kind workspace.Kind) (*Rig, error) {
	r := &Rig{desk: d, settings: s}
	if err := r.start(ctx, req, kind); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Rig) start(ctx context.Context, req Request, kind workspace.Kind) (err error) {
	if r.View, err = r.desk.Views().Open(ctx, req.Tree, r.settings.Policy(req.Known)); err != nil {
		return err
	}
	r.released = append(r.released, r.View.Close)
	if err := r.makeScratch(); err != nil {
		return err
	}
	if err := r.discover(req, kind); err != nil {
		return err
	}
	layers, err := r.preparedLayers(ctx, req)
	if err != nil {
		return err
	}
	dir := cmp.Or(req.Dir, filepath.Join(r.scratch, "tree"))
	if r.Workspace, err = workspace.New(kind, dir, layers, r.desk.CachePath("idle-trees")); err != nil {
		return errors.Join(err, workspace.RemoveAll(dir))
	}
	r.released = append(r.released, func() {
		if r.Workspace != nil {
			_ = r.Workspace.Release() // gc removes what is left
		}
	})
	spec, err := r.spec(req, kind)
	if err != nil {
		return err
	}
	if r.Box, err = sandbox.Start(ctx, spec); err != nil {
		return err
	}
	r.forwardPorts()
	if err := r.outdateCache(ctx); err != nil {
		return err
	}
	return r.startService(ctx)
}

func (r *Rig) discover(req Request, kind workspace.Kind) error {
	files, err := r.View.Files()
	if err != nil {
		return err
	}
	p := host(r.desk, r.settings, req.Commands)
	p.Files, p.ReadFile, p.Overlay = files, r.View.ReadFile, kind == workspace.Overlay
	r.Kit, err = toolchain.Discover(p)
	return err
}

func (r *Rig) spec(req Request, kind workspace.Kind) (sandbox.Spec, error) {
	root := r.desk.Project.Root
	home, _ := os.UserHomeDir()
	tree := r.Workspace.Mount(root)
	tree.Sealed = req.ReadOnly
	granted, env, err := r.grants()
	if err != nil {
		return sandbox.Spec{}, err
	}
	spec := sandbox.Spec{
		Mounts: slices.Concat([]sandbox.Mount{tree, {Source: r.View.Objects, Target: view.ObjectsTarget}}, r.Kit.Mounts, req.Mounts, granted),
		Hide:   []string{home, settings.StateDir(), settings.ConfigDir(), r.desk.Project.MainRoot(), r.desk.Project.CommonDir},
		Dir:    root,
		Env:    slices.Concat([]string{"GIT_TERMINAL_PROMPT=0", "GIT_PAGER=cat"}, r.Kit.Env, env),
		Ports:  slices.Concat(req.Ports, r.settings.Sandbox.Ports),
		Limits: sandbox.Limits{Processes: r.settings.Sandbox.Processes, Memory: int64(r.settings.Sandbox.MemoryMiB) << 20},
	}
	if kind == workspace.Overlay {
		spec.Scratch = r.scratch
	}
	for _, m := range spec.Mounts {
		if inside, ok := strings.CutPrefix(m.Target, root+"/"); ok {
			r.Foreign = append(r.Foreign, inside)
		}
	}
	if r.Kit.Cached {
		mount, err := r.mountCache(kind, req.ReadOnly)
		if err != nil {
			return spec, fmt.Errorf("open the build cache: %w", err)
		}
		spec.Mounts = append(spec.Mounts, mount)
	}
	return spec, nil
}

// Stop ends everything in the sandbox. The workspace can then be read.
func (r *Rig) Stop() {
	if r.Box != nil {
		r.Box.Close()
	}
	for _, f := range r.stopped {
		f()
	}
	r.stopped = nil
}

// Keep makes Close leave the workspace where Request.Dir put it.
func (r *Rig) Keep() { r.Workspace = nil }

// Close stops the rig and disposes of it.
func (r *Rig) Close() {
	r.Stop()
	for _, f := range slices.Backward(r.released) {
		f()
	}
	r.released = nil
}
