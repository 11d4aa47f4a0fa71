package gate

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/repo"
	"git-dst/flows/scope"
	"git-dst/gitstate/ledger"
)

// Claim is a coordinator's word that its request needs no plan, or that some changes are the user's.
type Claim struct {
	Why   string   `json:"why"`
	Scope []string `json:"scope"` // what it will write; nothing for a question
	Users []string `json:"users"`
}

// Solo records a claim, which holds until the user's next prompt. It returns what is now allowed.
func Solo(ctx context.Context, rep *repo.Repo, sessionID string, c Claim) (string, error) {
	written, scopeErr := rep.Relative(c.Scope)
	users, usersErr := rep.Relative(c.Users)
	vague := func(entry string) bool { return !scope.Concrete(entry) }
	switch c.Why = strings.TrimSpace(c.Why); {
	case scopeErr != nil || usersErr != nil:
		return "", errors.Join(scopeErr, usersErr)
	case sessionID == "":
		return "", fault.BadInput.Errorf("solo is for a coordinating agent, and none started this command.\nThe gate does not apply to you: just edit")
	case c.Why == "" && (len(users) == 0 || len(written) > 0):
		return "", fault.BadInput.Errorf("why is missing.\nSay in a few words why this needs no plan")
	case slices.ContainsFunc(slices.Concat(written, users), vague):
		return "", fault.BadInput.Errorf("the whole project or a glob is not a concrete scope.\nName files or a directory, or call %s", planCall)
	}
	if err := rep.Create(ctx); err != nil {
		return "", err
	}
	s := &session{id: sessionID, repo: rep}
	since := s.readTurn().since()
	var allowed scope.Scope
	err := s.update(func(tx *ledger.Tx, r *record) error {
		r.Claims, r.unsaved = append(r.Claims, claim{time.Now().UTC(), c.Why, written, users}), true
		allowed, _ = (&state{record: *r, since: since}).solo()
		if allowed = slices.Compact(slices.Sorted(slices.Values(allowed))); len(allowed) > mostSoloFiles {
			return fault.BadInput.Errorf("a small task has at most %d paths, and this request would have %d.\nCall %s", mostSoloFiles, len(allowed), planCall)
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
	return "Go ahead. You may write " + list(allowed) + ".", nil
}
