package commit

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"git-dst/flows/fault"
	"git-dst/flows/provenance/match"
	"git-dst/flows/provenance/receipt"
	"git-dst/flows/task/store"
	"git-dst/gitstate/history"
)

// raise turns objections into a refusal for a coordinating agent, and a warning for a person.
func raise(objections []string, by Agent) (warning string, _ error) {
	text := strings.Join(objections, "\n")
	if text != "" && by.Session != "" {
		return "", fault.Unverified.Errorf("nothing was committed.\n%s", text)
	}
	return text, nil
}

// objections returns what is staged without review or authority, each with its way out.
func (w *worktree) objections(ctx context.Context, by Agent) ([]string, error) {
	if w.repo == nil {
		return nil, nil
	}
	snapshot, err := w.repo.Ledger.Read()
	if err != nil {
		return nil, err
	}
	suspects, err := store.Unaccepted(snapshot)
	if err != nil || len(suspects) == 0 && by.Session == "" {
		return nil, err
	}
	s, err := w.staged(ctx, history.Parents(w.GitDir))
	if err != nil {
		return nil, err
	}
	objections, accepted, err := w.unaccepted(ctx, s, suspects, by)
	if err != nil || by.Session == "" || w.Busy() != "" { // a merge or a pick brings other people's changes
		return objections, err
	}
	var files []string
	for _, c := range s.Changes {
		if !accepted[c.Path] {
			files = append(files, c.Path)
		}
	}
	if files, err = by.Unauthorized(w.repo, by.Session, files); len(files) > 0 {
		objections = append(objections, fmt.Sprintf("No plan authorized the changes to %s. Add them to the plan, or unstage them with '%s'", fault.Some(files), unstage(files)))
	}
	return objections, err
}

// unaccepted finds the staged content of suspects, beyond what a receipt accounts
// for. It also returns the paths that are staged just as they were accepted.
func (w *worktree) unaccepted(ctx context.Context, s *match.Subject, suspects []store.Delta, by Agent) (objections []string, accepted map[string]bool, _ error) {
	drafts := map[receipt.ID]store.Delta{}
	var records []*receipt.Record
	for _, work := range suspects {
		r, err := w.draft(ctx, s, work)
		if err != nil {
			return nil, nil, err
		} else if r != nil {
			drafts[r.ID], records = work, append(records, r)
		}
	}
	p, err := w.pending()
	if err != nil {
		return nil, nil, err
	}
	others, err := w.candidates(ctx, s, p, len(records) > 0 && history.Reworking(w.GitDir))
	if err != nil {
		return nil, nil, err
	}
	claims, err := s.Claims(p.expected, append(others, records...))
	accepted = map[string]bool{}
	for _, c := range claims {
		var paths []string
		for _, part := range c.Parts {
			if _, suspect := drafts[c.ID]; !suspect {
				accepted[part.Change.Path] = part.Change.New == part.File.After
			} else if 2*len(part.Brought) > part.File.Size() || part.Change.New == part.File.After {
				paths = append(paths, part.Change.Path)
			}
		}
		if len(paths) == 0 {
			continue
		}
		if objection := describe(drafts[c.ID], paths, by); !slices.Contains(objections, objection) {
			objections = append(objections, objection)
		}
	}
	return objections, accepted, err
}

// describe words an objection. A person reads it only once the commit is made.
func describe(work store.Delta, paths []string, by Agent) string {
	text := fmt.Sprintf("What is staged in %s is from %s, which ", fault.Some(paths), work.Ref)
	switch person := by.Session == ""; {
	case work.TurnedDown && person:
		return text + fmt.Sprintf("was turned down. To leave it out, undo this commit and run '%s'", unstage(paths))
	case work.TurnedDown:
		return text + fmt.Sprintf("was turned down. Unstage it with '%s', or run 'git dst rework %s'", unstage(paths), work.Ref)
	case person:
		return text + fmt.Sprintf("nobody has reviewed. To give this commit its receipt, run 'git dst accept %s', then 'git commit --amend --no-edit'", work.Ref)
	}
	return text + fmt.Sprintf("nobody has reviewed. Run 'git dst accept %s', or unstage it with '%s'", work.Ref, unstage(paths))
}

// unstage is the command that unstages paths from any directory. It spells out only a few that need no quoting.
func unstage(paths []string) string {
	const command, most = "git restore --staged ", 5
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-/", r)
	}
	if len(paths) > most || strings.ContainsFunc(strings.Join(paths, ""), special) {
		return command + "FILE..."
	}
	return command + ":/" + strings.Join(paths, " :/")
}
