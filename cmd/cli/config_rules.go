package cli

import (
	"context"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/settings"
)

// save saves assignments. Paths are read from where the user is, and what they do to the withhold rules is said.
func (a *app) save(ctx context.Context, file string, assignments []settings.Assignment) error {
	i := slices.IndexFunc(assignments, settings.Assignment.NamesPaths)
	if i < 0 {
		return settings.Save(file, assignments...)
	}
	rep, _ := a.open(ctx) // the global file can be set anywhere
	if rep != nil {
		assignments[i].FromTop = rep.FromTop
	}
	before, _ := a.settings(ctx, nil) // this may be what mends them
	if err := settings.Save(file, assignments...); err != nil {
		return err
	}
	s, err := a.settings(ctx, nil)
	if err != nil {
		a.notify("It is saved, but another file has a mistake: "+err.Error(), fault.ActionsOf(err)...)
		return nil //nolint:nilerr // the value was saved
	}
	if before != nil {
		if gone := slices.DeleteFunc(slices.Clone(before.Withhold), s.HasRule); len(gone) > 0 {
			a.notify("That replaces the file's list, and drops from your rules: "+fault.Some(gone), next.Do("to keep it, give all the rules together"))
		}
	}
	if rep == nil {
		return nil
	}
	// Another global rule is for another project, but one that was typed here is probably for this one.
	isNew := func(r settings.Rule) bool { return r.Origin == file && (before == nil || !before.HasRule(r.Text)) }
	for _, notice := range rep.RuleNotices(ctx, slices.DeleteFunc(s.Rules, func(r settings.Rule) bool { return r.Global() && !isNew(r) }), nil) {
		a.notify(notice)
	}
	return nil
}
