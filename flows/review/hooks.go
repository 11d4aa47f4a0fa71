package review

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/flows/delegate/baseline"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance/receipt"
	"git-dst/flows/review/hookscripts"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
	"git-dst/gitstate/object"
)

// commitHooks are the hooks that 'accept --commit' sets off.
var commitHooks = []string{"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "reference-transaction", "post-index-change"}

// hooked is what Git's hooks and drivers run, before the results land or after.
type hooked struct {
	ever     *hookscripts.Scan // by any hook, installed or not, and any driver
	onCommit *hookscripts.Scan // by this very command
}

func (a *accepter) scanHooks(ctx context.Context, hooksDir string) (*hooked, error) {
	root, store := a.repo.Project.Root, a.repo.Clone.Objects
	files := versions{root: root, trees: []*object.Finder{object.NewFinder(store, a.head.Tree)}}
	for _, in := range a.incoming {
		files.trees, files.changed = append(files.trees, object.NewFinder(store, in.result.Tree)), append(files.changed, in.Files...)
	}
	h := &hooked{hookscripts.New(root, files, os.Getenv("PATH")), hookscripts.New(root, files, os.Getenv("PATH"))}
	commands, err := a.repo.Project.Commands(ctx)
	if err != nil {
		return nil, err
	}
	for _, setting := range commands {
		h.ever.Command(setting.Key, setting.Value)
		h.onCommit.Command(setting.Key, setting.Value)
	}
	active := []string{hooksDir, strings.TrimSuffix(filepath.Clean(hooksDir), "/_")} // Husky runs the scripts one level up
	var installed []string                                                           // the text of the hooks that will run
	for _, dir := range append(active, filepath.Join(root, ".husky"), filepath.Join(root, ".githooks")) {
		for _, file := range files.Glob(dir + "/*") {
			if filepath.Ext(file) == ".sample" {
				continue
			}
			addHook(h.ever, file)
			if a.Commit && slices.Contains(active, dir) && slices.Contains(commitHooks, filepath.Base(file)) {
				addHook(h.onCommit, file)
				installed = append(installed, files.Versions(file)...)
			}
		}
	}
	always, onCommit := func(string) bool { return true }, func(hook string) bool { return slices.Contains(commitHooks, hook) }
	calls := func(manager string) bool { return strings.Contains(strings.Join(installed, ""), manager) }
	h.ever.Lefthook(always)
	h.ever.PreCommit(always)
	if calls("lefthook") {
		h.onCommit.Lefthook(onCommit)
	}
	if calls("pre_commit") || calls("pre-commit run") {
		h.onCommit.PreCommit(onCommit)
	}
	return h, nil
}

// addHook adds a hook under both names if it is a link, since a script finds its neighbours by either.
func addHook(scan *hookscripts.Scan, file string) {
	scan.Hook(file)
	if target, err := filepath.EvalSymlinks(file); err == nil {
		scan.Hook(target)
	}
}

// hazard says why a change to file must be named, if it must.
func (h *hooked) hazard(file string) hazard {
	if by := h.ever.Runs(file); by != "" {
		return hazard{reason: "is run by " + by}
	}
	return h.hazardNow(file)
}

// hazardNow is hazard, for what this very command would run.
func (h *hooked) hazardNow(file string) hazard {
	if by := h.onCommit.Runs(file); by != "" {
		return hazard{reason: "is run by " + by}
	}
	if by := h.onCommit.Tests(file); by != "" {
		return hazard{"may be run outside the sandbox by the tests or build of " + by + " (only if it is committed)", true}
	}
	return hazard{}
}

// vetEarlier refuses to have a hook run what a result that is accepted and not yet committed
// has changed, unless someone named it. No hook may have called it back then.
func (a *accepter) vetEarlier(h *hooked) error {
	if !a.Commit {
		return nil
	}
	earlier, err := a.earlier()
	if err != nil {
		return err
	}
	for _, p := range earlier {
		files, err := a.repo.Clone.Changed(p.Base, p.Result)
		if err != nil {
			return err
		}
		files = slices.DeleteFunc(files, func(file string) bool {
			return h.hazardNow(file).reason == "" || slices.Contains(p.Committed, file) || a.wasNamed(p.Ref, file)
		})
		if files, err = a.stillChanged(p, files); err != nil {
			return err
		}
		var unnamed []guardedFile
		for _, file := range files {
			if guarded := (guardedFile{file, h.hazardNow(file)}); !a.allows(guarded) {
				unnamed = append(unnamed, guarded)
			}
			a.incoming[0].override(receipt.OverrideFile + file)
		}
		if len(unnamed) > 0 {
			return fault.Unverified.Errorf("%s, which %s changed, %s; nothing was changed", unnamed[0].path, p.Ref, unnamed[0].reason).
				Next(next.Diff.On(p.Ref), a.retry(Options{Allow: a.toAllow(unnamed)}, a.incoming[0].Ref()).Then())
		}
	}
	return nil
}

// earlier returns the other results that are accepted in this work tree, and not yet committed.
func (a *accepter) earlier() ([]baseline.Pending, error) {
	s, err := a.repo.Ledger.Read()
	if err != nil {
		return nil, err
	}
	list, err := baseline.ReadPending(s, a.repo.Project.Worktree())
	return slices.DeleteFunc(list, func(p baseline.Pending) bool {
		return slices.ContainsFunc(a.incoming, func(in *incoming) bool { return in.Ref() == p.Ref }) || !a.repo.Clone.Has(p.Base, p.Result)
	}), err
}

// stillChanged returns those of files that the work tree does not have as they were before p.
func (a *accepter) stillChanged(p baseline.Pending, files []string) (changed []string, _ error) {
	base := object.NewFinder(a.repo.Clone.Objects, p.Base)
	for _, file := range files {
		before, err := base.Content(file)
		if err != nil {
			return nil, err
		}
		if now, err := os.ReadFile(filepath.Join(a.repo.Project.Root, file)); err == nil && string(now) != string(before) {
			changed = append(changed, file)
		}
	}
	return changed, nil
}

// wasNamed reports whether the accepted deliverable ref had file named, in its scope or when it was accepted.
func (a *accepter) wasNamed(ref, file string) bool {
	id, name, _ := strings.Cut(ref, "/")
	t, err := store.Current(a.repo.Ledger, task.ID(id))
	if err != nil || t.Get(name) == nil {
		return false
	}
	verdict := acceptance(t.Get(name))
	return t.Get(name).Plan.Writable().Names(file) || verdict != nil && slices.Contains(verdict.Overrides, receipt.OverrideFile+file)
}
