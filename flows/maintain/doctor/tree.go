package doctor

import (
	"context"
	"errors"

	"git-dst/flows/delegate/environment"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/gitstate/object"
	"git-dst/gitstate/project"
	"git-dst/gitstate/view"
	"git-dst/isolate/toolchain"
)

// Tree is what workers would get of HEAD and of the host.
type Tree struct {
	Commit     object.ID  `json:"commit,omitempty"`
	Files      int        `json:"files"`
	Withheld   []Withheld `json:"withheld"`
	Submodules []string   `json:"submodules"`
	Blockers   []string   `json:"blockers"` // each keeps every worker from starting

	Unmatched []settings.Rule    `json:"unmatched"` // withhold rules that match nothing here
	Shared    []string           `json:"shared"`    // tools and dependencies
	Selected  []string           `json:"selected"`  // caches, of which only what the lock files name is shared
	Granted   []string           `json:"granted"`   // by the settings
	Hidden    []toolchain.Hidden `json:"hidden"`    // inside what is shared
}

// Withheld is a tracked file that workers do not see.
type Withheld struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// CheckTree reads names, in HEAD and among the tools, and creates nothing.
func CheckTree(ctx context.Context, r *repo.Repo) (Tree, error) {
	t := Tree{ // so that JSON has lists, however empty
		Withheld: []Withheld{}, Submodules: []string{}, Blockers: []string{}, Unmatched: []settings.Rule{},
		Shared: []string{}, Selected: []string{}, Granted: []string{}, Hidden: []toolchain.Hidden{},
	}
	head, s, err := r.HeadAndSettings(ctx, nil)
	if errors.Is(err, project.ErrNoCommits) {
		t.Blockers = append(t.Blockers, fault.ReportOf(err).Message)
		return t, nil
	} else if err != nil {
		return t, err
	}
	if err := r.CheckIdle(); err != nil {
		t.Blockers = append(t.Blockers, fault.ReportOf(err).Message)
	}
	t.Commit = head.Commit
	list, err := object.List(ctx, r.Project.Git(), head.Tree)
	if err != nil {
		return t, err
	}
	var seen, withheld []string
	for _, e := range list {
		switch reason := s.Withheld(e.Path); {
		case e.Mode == object.Directory:
		case e.Mode == object.Submodule:
			t.Submodules = append(t.Submodules, e.Path)
		case reason != "":
			t.Withheld, withheld = append(t.Withheld, Withheld{e.Path, reason}), append(withheld, e.Path)
		case view.ReservedPart(e.Path) != "":
			t.Blockers = append(t.Blockers, next.ForShell("Git cannot check out "+e.Path, next.Do("remove it"), next.Do("withhold it")))
		default:
			seen = append(seen, e.Path)
		}
	}
	t.Files = len(seen)
	unmatched, err := r.Unmatched(ctx, s.Rules, withheld)
	if err != nil {
		return t, err
	}
	kit, err := environment.Describe(r, s, seen)
	t.Unmatched, t.Hidden = append(t.Unmatched, unmatched...), append(t.Hidden, kit.Hidden...)
	t.Shared, t.Selected = append(t.Shared, kit.Shared...), append(t.Selected, kit.Selected...)
	t.Granted = append(append(t.Granted, s.Sandbox.Mounts...), s.Sandbox.Sockets...)
	return t, err
}
