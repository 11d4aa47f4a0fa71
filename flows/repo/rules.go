package repo

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"git-dst/flows/scope"
	"git-dst/flows/settings"
)

// FromTop returns a path that the user typed here as one that means the same at the top of the work tree.
func (r *Repo) FromTop(typed string) string {
	if typed = scope.Slashed(typed); typed == "" || path.IsAbs(typed) {
		return scope.Under(r.Project.Root, typed)
	}
	// Our own messages print paths from the top, and people paste them wherever they are.
	here := "./" + r.Project.Prefix + typed
	if !strings.HasPrefix(typed, "./") && !r.leadsSomewhere(here) && r.leadsSomewhere(typed) {
		return "./" + typed
	}
	return here
}

// leadsSomewhere reports whether the work tree has a path, or the directory in which a glob starts.
func (r *Repo) leadsSomewhere(entry string) bool {
	return slices.ContainsFunc(scope.Scope{path.Clean(entry)}.Roots(), r.Site().Has)
}

// Unmatched returns the rules that cover none of some files, and nothing in the work tree,
// tracked or not. Git is asked only about those that the files leave in doubt.
func (rep *Repo) Unmatched(ctx context.Context, rules []settings.Rule, files []string) ([]settings.Rule, error) {
	rules = slices.DeleteFunc(slices.Clone(rules), func(r settings.Rule) bool {
		return slices.ContainsFunc(files, r.Covers) || slices.ContainsFunc(r.Paths(), func(entry string) bool { return rep.Site().Has(path.Clean(entry)) })
	})
	if len(rules) == 0 {
		return nil, nil
	}
	files, err := rep.Project.Names(ctx)
	return slices.DeleteFunc(rules, func(r settings.Rule) bool { return slices.ContainsFunc(files, r.Covers) }), err
}

// RuleNotices words those rules that are Unmatched. It serves notices, so it never fails.
func (rep *Repo) RuleNotices(ctx context.Context, rules []settings.Rule, files []string) (notices []string) {
	rules, err := rep.Unmatched(ctx, rules, files)
	if err != nil {
		return nil
	}
	for _, r := range rules {
		notices = append(notices, fmt.Sprintf("The withhold rule %q of %s matches nothing in this project.\n"+
			"Run 'git dst workspace check' to see what is withheld.", r.Text, r.Origin))
	}
	return notices
}
