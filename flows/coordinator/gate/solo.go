package gate

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/scope"
	"git-dst/gitstate/ledger"
)

// Claim is a coordinator's statement that its request needs no plan, or that some changes are the user's.
type Claim struct {
	Why   string   `json:"why"`
	Scope []string `json:"scope"` // what it will write; nothing for a question
	Users []string `json:"users"`
}

// Solo records a claim, which holds until the user's next prompt. It returns what is now allowed.
func Solo(ctx context.Context, r *repo.Repo, sessionID string, c Claim) (string, error) {
	written, scopeErr := r.Relative(c.Scope)
	users, usersErr := r.Relative(c.Users)
	vague := func(entry string) bool { return !scope.Concrete(entry) }
	switch c.Why = strings.TrimSpace(c.Why); {
	case scopeErr != nil || usersErr != nil:
		return "", errors.Join(scopeErr, usersErr)
	case sessionID == "":
		return "", fault.BadInput.Errorf("solo is for a coordinating agent, and none started this command").Next(next.Do("just edit: the gate does not apply to you"))
	case c.Why == "" && (len(users) == 0 || len(written) > 0):
		return "", fault.BadInput.Errorf("why is missing").Next(next.Do("say in a few words why this needs no plan"))
	case slices.ContainsFunc(slices.Concat(written, users), vague):
		return "", fault.BadInput.Errorf("the whole project or a glob is not a concrete scope").Next(next.Do("name files or a directory"), agent.NewPlan())
	}
	if err := r.Create(ctx); err != nil {
		return "", err
	}
	s := &session{id: sessionID, repo: r}
	since := s.readTurn().since()
	var allowed scope.Scope
	err := s.update(func(tx *ledger.Tx, kept *record) error {
		kept.Claims, kept.unsaved = append(kept.Claims, claim{time.Now().UTC(), c.Why, written, users}), true
		allowed, _ = (&state{record: *kept, since: since}).solo()
		if allowed = slices.Compact(slices.Sorted(slices.Values(allowed))); len(allowed) > mostSoloFiles {
			return fault.BadInput.Errorf("a small task has at most %d paths, and this request would have %d", mostSoloFiles, len(allowed)).Next(agent.NewPlan())
		}
		tx.Say("solo: %.200q", c.Why)
		return nil
	})
	switch {
	case err != nil:
		return "", err
	case c.Why == "":
		return "Noted as the user's.", nil
	case len(allowed) == 0:
		return "Go ahead and read.", nil
	}
	return "Go ahead. You may write " + agent.List(allowed) + ".", nil
}
