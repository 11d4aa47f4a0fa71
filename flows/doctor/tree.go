package doctor

import (
	"context"
	"errors"

	"git-dst/flows/desk"
	"git-dst/gitstate/object"
	"git-dst/gitstate/project"
	"git-dst/gitstate/view"
)

// Tree is what workers would get of HEAD.
type Tree struct {
	Commit     object.ID  `json:"commit,omitempty"`
	Files      int        `json:"files"`
	Withheld   []Withheld `json:"withheld"`
	Submodules []string   `json:"submodules"`
	Blockers   []string   `json:"blockers"` // each keeps every worker from starting
}

// Withheld is a tracked file that workers do not see.
type Withheld struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// CheckTree reads the names and modes in HEAD, and creates nothing.
func CheckTree(ctx context.Context, d *desk.Desk) (Tree, error) {
	t := Tree{Withheld: []Withheld{}, Submodules: []string{}, Blockers: []string{}}
	head, s, err := d.Now(ctx, nil)
	if errors.Is(err, project.ErrNoCommits) {
		t.Blockers = append(t.Blockers, err.Error())
		return t, nil
	} else if err != nil {
		return t, err
	}
	if err := d.CheckIdle(); err != nil {
		t.Blockers = append(t.Blockers, err.Error())
	}
	t.Commit = head.Commit
	list, err := object.List(ctx, d.Project.Git(), head.Tree)
	for _, e := range list {
		switch reason := s.Withheld(e.Path); {
		case e.Mode == object.Directory:
		case e.Mode == object.Submodule:
			t.Submodules = append(t.Submodules, e.Path)
		case reason != "":
			t.Withheld = append(t.Withheld, Withheld{e.Path, reason})
		case view.ReservedPart(e.Path) != "":
			t.Blockers = append(t.Blockers, "Git cannot check out "+e.Path+".\nRemove it, or withhold it")
		default:
			t.Files++
		}
	}
	return t, err
}
