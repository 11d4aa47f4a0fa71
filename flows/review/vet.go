package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"git-dst/flows/fault"
	"git-dst/flows/receipt"
	"git-dst/gitstate/object"
)

// vet refuses writes that the scope does not cover, and guarded or reencoded ones that no one named.
func (a *accepter) vet(ctx context.Context) error {
	hooks, err := a.desk.Project.HooksDir(ctx)
	if err != nil {
		return err
	}
	h, err := a.scanHooks(ctx, hooks)
	if err != nil {
		return err
	}
	g := newGuard(a.desk.Clone.Objects, a.desk.Project.Root, hooks, h)
	for _, it := range a.items {
		if err := a.vetItem(g, it); err != nil {
			return err
		}
	}
	return a.vetEarlier(h)
}

func (a *accepter) vetItem(g *guard, it *item) error {
	changes, err := object.Diff(g.store, it.Base, it.result.Tree)
	if err != nil {
		return err
	}
	tree, writable := object.NewFinder(g.store, it.result.Tree), it.work.Plan.Writable()
	var guarded, reasons, outside []string
	for _, change := range changes {
		reason, err := g.reason(tree, change)
		switch {
		case err != nil:
			return err
		case writable.Names(change.Path), reason == "" && writable.Covers(change.Path):
		case slices.Contains(a.Allow, change.Path), slices.Contains(it.Verdict.Overrides, receipt.OverrideFile+change.Path):
			it.override(receipt.OverrideFile + change.Path)
		case reason != "":
			guarded, reasons = append(guarded, change.Path), append(reasons, change.Path+" "+reason)
		case a.OutOfScope, slices.Contains(it.Verdict.Overrides, receipt.OverrideScope):
			it.override(receipt.OverrideScope)
		default:
			outside = append(outside, change.Path)
		}
	}
	if len(outside) > 0 {
		return fault.Unverified.Errorf("%s wrote outside its scope (%[3]s): %[2]s; nothing was changed.\nRun 'git dst rework %[1]s \"FEEDBACK\"', or 'git dst accept --allow-out-of-scope %[1]s'", it.Ref(), fault.Some(outside), fault.Some(writable))
	}
	if len(guarded) > 0 {
		return fault.Unverified.Errorf("%s changes what its scope does not name exactly: %s; nothing was changed.\nRead 'git dst diff %[1]s', then run 'git dst accept %[3]s %[1]s'",
			it.Ref(), fault.Some(reasons), allowFlags(a.desk.Project.Prefix, guarded))
	}
	if err := a.vetPlaceholders(it, changes); err != nil {
		return err
	}
	return a.vetEncodings(it, changes)
}

// allowFlags names files for a shell, as seen from the user's directory.
func allowFlags(prefix string, files []string) string {
	flags := make([]string, len(files))
	for i, file := range files {
		quoted, _ := syntax.Quote(strings.Repeat("../", strings.Count(prefix, "/"))+file, syntax.LangBash) // a path has no NUL
		flags[i] = fmt.Sprint("--allow ", quoted)
	}
	return strings.Join(flags, " ")
}
