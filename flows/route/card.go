package route

import (
	"maps"
	"path"
	"slices"
	"strings"

	"git-dst/flows/route/models"
	"git-dst/flows/scope"
	"git-dst/flows/settings"
	"git-dst/flows/task/plan"
	"git-dst/gitstate/object"
	"git-dst/routing"
)

// How much of a scope is read, so that a card costs the same in a tree of any size.
const (
	enoughFiles     = 100 // to tell the language; far fewer make a scope large
	dirsForAdvice   = 16
	dirsForDecision = 4096
)

// listing is the tracked files in a scope, or the first of them.
type listing struct {
	files      []string
	partial    bool
	neighbours []string // of a new directory: those of the nearest above it that has some
}

func list(tree *object.Finder, planned plan.Deliverable) (listing, error) {
	within, budget := scope.Scope(planned.Scope), dirsForAdvice
	if planned.Executor == routing.Auto {
		budget = dirsForDecision
	}
	l, err := sample(tree, within, budget)
	if len(l.files) == 0 && len(within) > 0 && strings.HasSuffix(within[0], "/") {
		for dir := path.Clean(within[0]); err == nil && len(l.neighbours) == 0 && dir != scope.Everything; {
			var around listing
			dir = path.Dir(dir)
			around, err = sample(tree, scope.Scope{dir}, dirsForAdvice)
			l.neighbours = around.files
		}
	}
	return l, err
}

// sample reads up to budget directories of a scope, breadth first, which samples a large one evenly.
func sample(tree *object.Finder, within scope.Scope, budget int) (l listing, err error) {
	queue := within.Roots()
	if len(queue) == 0 && len(within) > 0 {
		queue = []string{""}
	}
	seen := map[string]bool{}
	for ; len(queue) > 0 && len(l.files) < enoughFiles && budget > 0; queue = queue[1:] {
		name := queue[0]
		if seen[name] {
			continue
		}
		seen[name] = true
		entry, err := tree.Find(name)
		if err != nil {
			return l, err
		}
		if entry.Mode != object.Directory {
			if entry.Exists() && within.Covers(name) {
				l.files = append(l.files, name)
			}
			continue
		}
		children, err := tree.List(name)
		if err != nil {
			return l, err
		}
		budget--
		for _, child := range slices.Sorted(maps.Keys(children)) {
			if file := path.Join(name, child); children[child].Mode == object.Directory {
				queue = append(queue, file)
			} else if !seen[file] && within.Covers(file) {
				seen[file], l.files = true, append(l.files, file)
			}
		}
	}
	l.partial = len(queue) > 0
	return l, nil
}

func (l listing) card(planned plan.Deliverable, s *settings.Settings) routing.Card {
	facts := routing.Facts{
		Kind: planned.Kind, Scope: planned.Scope, Files: l.files, MoreFiles: l.partial, Neighbours: l.neighbours,
		Checks: planned.Checks, Acceptance: planned.Acceptance,
	}
	b, _ := models.For(s, planned) // a setup that cannot run is the launch's to refuse
	return routing.Derive(facts, planned.Features, routing.Setup{Runtime: string(b.Runtime), Model: b.Model, Effort: string(b.Effort)})
}
