package repo

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/scope"
)

// Relative turns paths as the user typed them, where they typed them, into scope entries.
func (r *Repo) Relative(typed []string) ([]string, error) {
	entries := make([]string, len(typed))
	for i, name := range typed {
		entry := r.Project.Prefix + strings.TrimSpace(name)
		if filepath.IsAbs(name) {
			entry = scope.Under(r.Project.Root, name)
		}
		var err error
		if entries[i], err = scope.Clean(entry); err != nil || strings.TrimSpace(name) == "" {
			return nil, fault.BadInput.Errorf("the path %q %w", name, cmp.Or(err, errors.New("is blank")))
		}
	}
	return entries, nil
}

// Absent returns those scope entries that name a path at which the work tree has nothing.
func (r *Repo) Absent(entries []string) []string {
	return slices.DeleteFunc(slices.Clone(entries), func(entry string) bool { return scope.IsGlob(entry) || r.Site().Has(path.Clean(entry)) })
}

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
