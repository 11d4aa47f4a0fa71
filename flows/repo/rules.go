package repo

import (
	"context"
	"fmt"
	"path"
	"slices"

	"git-dst/flows/fault/next"
	"git-dst/flows/settings"
)

// Unmatched returns the rules that cover none of some files, and nothing in the work tree,
// tracked or not. Git is asked only about those that the files leave in doubt.
func (r *Repo) Unmatched(ctx context.Context, rules []settings.Rule, files []string) ([]settings.Rule, error) {
	inWorkTree := func(entry string) bool { return r.Site().Has(path.Clean(entry)) }
	rules = slices.DeleteFunc(slices.Clone(rules), func(rule settings.Rule) bool {
		return slices.ContainsFunc(files, rule.Covers) || slices.ContainsFunc(rule.Paths(), inWorkTree)
	})
	if len(rules) == 0 {
		return nil, nil
	}
	files, err := r.Project.Names(ctx)
	return slices.DeleteFunc(rules, func(rule settings.Rule) bool { return slices.ContainsFunc(files, rule.Covers) }), err
}

// UnmatchedNotices returns a notice for each of the rules that is Unmatched. It never fails.
func (r *Repo) UnmatchedNotices(ctx context.Context, rules []settings.Rule, files []string) (notices []next.Notice) {
	rules, err := r.Unmatched(ctx, rules, files)
	if err != nil {
		return nil
	}
	for _, rule := range rules {
		notices = append(notices, next.Notice{
			Text:    fmt.Sprintf("The withhold rule %q of %s matches nothing in this project", rule.Text, rule.Origin),
			Actions: []next.Action{next.WorkspaceCheck.On().Saying("to see what is withheld")},
		})
	}
	return notices
}
