package maintain

import (
	"context"
	"fmt"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
)

// Offers says what state there is of checkouts that this one replaces, and how to take it.
// Once this one has state of its own, it speaks only of work that would be lost.
func Offers(ctx context.Context, r *repo.Repo) (offers []next.Notice) {
	gone := repo.Gone()
	defer repo.CloseAll(gone)
	for _, old := range r.Replaced(ctx, gone) {
		if state := leftStateOf(ctx, old); state.HoldsWork() || !r.Exists() {
			offers = append(offers, next.Notice{
				Text:    fmt.Sprintf("An earlier checkout at %s is gone, and left %s", state.Checkout, state.Contents()),
				Actions: []next.Action{next.Adopt.On().Given(state.ID).Saying("to take that over"), next.GC.On().With(next.Gone).Given(state.ID).Saying("to delete it")},
			})
		}
	}
	return offers
}

// Adoption is what Adopt did.
type Adoption struct {
	LeftState
	SetAside string `json:"set_aside,omitempty"` // the state that this checkout had before
}

// Adopt gives r the state of a checkout that is gone: the named one, or else the one that r replaces.
// Nothing else does so, since the settings in it may grant access.
func Adopt(ctx context.Context, r *repo.Repo, id string) (a Adoption, err error) {
	gone := repo.Gone()
	defer repo.CloseAll(gone)
	if id == "" {
		if id, err = onlyReplaced(r.Replaced(ctx, gone)); err != nil {
			return a, err
		}
	}
	old, err := repo.Among(gone, id)
	if err != nil {
		return a, err
	}
	if r.Exists() {
		if own := leftStateOf(ctx, r); len(own.Open) > 0 {
			return a, fault.Conflict.Errorf("this checkout has open work of its own (%s); nothing was changed", fault.Some(own.Open)).
				Next(next.Do("accept, reject or cancel that"), next.Adopt.On().Given(id).Then())
		}
		a.SetAside = r.ID()
	}
	a.LeftState = leftStateOf(ctx, old)
	return a, r.Adopt(ctx, id)
}

func onlyReplaced(replaced []*repo.Repo) (id string, err error) {
	var choices []string
	for _, old := range replaced {
		choices = append(choices, old.ID()+" (at "+old.Project.Root+")")
	}
	switch len(replaced) {
	case 0:
		return "", fault.NotFound.Errorf("no checkout of this project is gone; one that exists, or was only moved, keeps its state").
			Next(next.GC.On().With(next.Gone, next.DryRun).Saying("to list the state of all that are gone"))
	case 1:
		return replaced[0].ID(), nil
	}
	return "", fault.BadInput.Errorf("several checkouts of this project are gone").Next(next.Do("name one: " + fault.Some(choices)))
}
