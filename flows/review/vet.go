package review

import (
	"context"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance/receipt"
	"git-dst/gitstate/object"
)

// vet refuses writes that the scope does not cover, and guarded or reencoded ones that no one named.
func (a *accepter) vet(ctx context.Context) error {
	if err := a.checkAllowed(); err != nil {
		return err
	}
	hooks, err := a.repo.Project.HooksDir(ctx)
	if err != nil {
		return err
	}
	h, err := a.scanHooks(ctx, hooks)
	if err != nil {
		return err
	}
	g := newGuard(a.repo.Clone.Objects, a.repo.Project.Root, hooks, h)
	for _, in := range a.incoming {
		if err := a.vetResult(g, in); err != nil {
			return err
		}
	}
	return a.vetEarlier(h)
}

func (a *accepter) vetResult(g *guard, in *incoming) error {
	changes, err := object.Diff(g.store, in.Base, in.result.Tree)
	if err != nil {
		return err
	}
	tree, writable := object.NewFinder(g.store, in.result.Tree), in.deliverable.Plan.Writable()
	var guarded []guardedFile
	var outside []string
	for _, change := range changes {
		h, err := g.hazard(tree, change)
		if err != nil {
			return err
		}
		file, override := guardedFile{change.Path, h}, receipt.OverrideFile+change.Path
		switch {
		case writable.Names(file.path):
			continue
		case file.reason == "" && writable.Covers(file.path):
			continue
		case slices.Contains(a.Allow, file.path), slices.Contains(in.Verdict.Overrides, override):
			in.override(override)
			continue
		case file.reason != "" && !a.allows(file):
			guarded = append(guarded, file)
			continue
		case file.reason != "": // a directory lifts the guard, but does not widen the scope
			in.override(override)
		}
		switch {
		case writable.Covers(file.path):
		case a.OutOfScope, slices.Contains(in.Verdict.Overrides, receipt.OverrideScope):
			in.override(receipt.OverrideScope)
		default:
			outside = append(outside, file.path)
		}
	}
	if len(outside) > 0 {
		return fault.Unverified.Errorf("%s wrote outside its scope (%s): %s; nothing was changed", in.Ref(), fault.Some(writable), fault.Some(outside)).
			Next(correct(in.Ref()), a.retry(Options{OutOfScope: true}, in.Ref()))
	}
	if len(guarded) > 0 {
		return fault.Unverified.Errorf("%s changes what its scope does not name exactly: %s; nothing was changed", in.Ref(), byReason(guarded)).
			Next(next.Diff.On(in.Ref()), a.retry(Options{Allow: a.toAllow(guarded)}, in.Ref()).Then())
	}
	if err := a.vetPlaceholders(in, changes); err != nil {
		return err
	}
	return a.vetEncodings(in, changes)
}

// unallowed returns the files in which flaw finds something, with what it finds. One that is allowed by name is recorded as an override instead.
func (a *accepter) unallowed(in *incoming, changes []object.Change, flaw func(object.Store, object.Change) (string, error)) (files, reasons []string, _ error) {
	for _, change := range changes {
		switch reason, err := flaw(a.repo.Clone.Objects, change); {
		case err != nil:
			return nil, nil, err
		case reason == "":
		case slices.Contains(a.Allow, change.Path):
			in.override(receipt.OverrideFile + change.Path)
		default:
			files, reasons = append(files, change.Path), append(reasons, change.Path+" "+reason)
		}
	}
	return files, reasons, nil
}
