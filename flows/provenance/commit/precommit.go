package commit

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance/match"
	"git-dst/flows/provenance/receipt"
	"git-dst/flows/task/store"
	"git-dst/gitstate/history"
)

// raise turns objections into a refusal for a coordinating agent, and a warning for a person.
func raise(objections []next.Notice, by Agent) (warning string, _ error) {
	// Git shows a hook's words in a shell, where each objection has a line with its own way out.
	worded := make([]string, len(objections))
	for i, o := range objections {
		worded[i] = o.Text + ". " + next.Terms(next.AsCommand).Sentence(o.Actions)
	}
	text := strings.Join(worded, "\n")
	if text != "" && by.Session != "" {
		return "", fault.Unverified.Errorf("nothing was committed.\n%s", text)
	}
	return text, nil
}

// objections returns what is staged without review or authority, each with its way out.
func (w *worktree) objections(ctx context.Context, by Agent) ([]next.Notice, error) {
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
		objections = append(objections, next.Notice{
			Text:    "No plan authorized the changes to " + fault.Some(files),
			Actions: []next.Action{next.Do("add them to the plan"), next.Do("unstage them with " + unstage(files))},
		})
	}
	return objections, err
}

// unaccepted finds the staged content of suspects, beyond what a receipt accounts
// for. It also returns the paths that are staged just as they were accepted.
func (w *worktree) unaccepted(ctx context.Context, s *match.Subject, suspects []store.Delta, by Agent) (objections []next.Notice, accepted map[string]bool, _ error) {
	drafts := map[receipt.ID]store.Delta{}
	var records []*receipt.Record
	for _, suspect := range suspects {
		r, err := w.draft(ctx, s, suspect)
		if err != nil {
			return nil, nil, err
		} else if r != nil {
			drafts[r.ID], records = suspect, append(records, r)
		}
	}
	p, err := w.pending()
	if err != nil {
		return nil, nil, err
	}
	others, err := w.candidates(ctx, s, p, len(records) > 0 && history.MayRecommit(w.GitDir))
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
		objection := objectTo(drafts[c.ID], paths, by)
		if !slices.ContainsFunc(objections, func(o next.Notice) bool { return o.Text == objection.Text }) {
			objections = append(objections, objection)
		}
	}
	return objections, accepted, err
}

// objectTo objects to staged paths that come from a result that was not accepted.
// A person reads the objection only once the commit is made, so their way out differs.
func objectTo(result store.Delta, paths []string, by Agent) next.Notice {
	objection := func(which string, actions ...next.Action) next.Notice {
		return next.Notice{Text: fmt.Sprintf("What is staged in %s is from %s, which %s", fault.Some(paths), result.Ref, which), Actions: actions}
	}
	switch person := by.Session == ""; {
	case result.TurnedDown && person:
		return objection("was turned down", next.Do("to leave it out, undo this commit and run "+unstage(paths)))
	case result.TurnedDown:
		return objection("was turned down", next.Do("unstage it with "+unstage(paths)), next.Rework.On(result.Ref))
	case person:
		return objection("nobody has reviewed",
			next.Accept.On(result.Ref).Introduced("to give this commit its receipt,"), next.Do("'git commit --amend --no-edit'").Then())
	}
	return objection("nobody has reviewed", next.Accept.On(result.Ref), next.Do("unstage it with "+unstage(paths)))
}

// unstage is the quoted command that unstages paths from any directory. It spells out only a few that need no quoting.
func unstage(paths []string) string {
	const command, most = "'git restore --staged ", 5
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-/", r)
	}
	if len(paths) > most || strings.ContainsFunc(strings.Join(paths, ""), special) {
		return command + "FILE...'"
	}
	return command + ":/" + strings.Join(paths, " :/") + "'"
}
