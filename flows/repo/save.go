package repo

import (
	"context"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/settings"
)

// SaveSettings saves assignments in a settings file. Paths in them are read from where the user is
// in r, which is nil outside a repository. Notify is told what they do to the withhold rules.
func SaveSettings(ctx context.Context, r *Repo, file string, assignments []settings.Assignment, notify next.Notify) error {
	i := slices.IndexFunc(assignments, settings.Assignment.NamesPaths)
	if i < 0 {
		return settings.Save(file, assignments...)
	}
	load := func() (*settings.Settings, error) { return settings.Load(settings.Sources{}) }
	if r != nil {
		assignments[i].FromTop = r.FromTop
		load = func() (*settings.Settings, error) { return r.Settings(ctx, nil) }
	}
	before, _ := load() // this may be what mends them
	if err := settings.Save(file, assignments...); err != nil {
		return err
	}
	s, err := load()
	if err != nil {
		notify("It is saved, but another file has a mistake: "+err.Error(), fault.ActionsOf(err)...)
		return nil // the value was saved
	}
	if before != nil {
		if gone := slices.DeleteFunc(slices.Clone(before.Withhold), s.HasRule); len(gone) > 0 {
			notify("That replaces the file's list, and drops from your rules: "+fault.Some(gone), next.Do("to keep it, give all the rules together"))
		}
	}
	if r == nil {
		return nil
	}
	// Another global rule is for another project, but one that was typed here is probably for this one.
	forAnother := func(rule settings.Rule) bool {
		isNew := rule.Origin == file && (before == nil || !before.HasRule(rule.Text))
		return rule.Global() && !isNew
	}
	for _, notice := range r.UnmatchedNotices(ctx, slices.DeleteFunc(s.Rules, forAnother), nil) {
		notify(notice.Text, notice.Actions...)
	}
	return nil
}
