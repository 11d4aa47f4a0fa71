// Package timeline looks back over a project: its closed tasks a page at a time,
// and what was spent day by day. It reads no more of the past than it returns.
package timeline

import (
	"errors"
	"slices"
	"strings"

	"git-dst/flows/status"
	"git-dst/flows/task/store"
	"git-dst/gitstate/ledger"
)

// PageSize is how many tasks a page holds.
const PageSize = 10

// Page is some closed tasks, the last to close first.
type Page struct {
	Tasks []status.Task `json:"tasks"`           // never nil
	Older int           `json:"older,omitempty"` // asks for the next page, if there is one
}

// Closed returns a page of the closed tasks whose title or ID has every word of
// search, in any case. Older is 0, or an earlier page's. A damaged record hides
// no other: the rest are returned along with the error.
func Closed(s *ledger.Snapshot, search string, older int) (page Page, damage error) {
	page.Tasks = []status.Task{}
	words := strings.Fields(strings.ToLower(search))
	for closing, err := range store.Timeline(s, older) {
		if err != nil {
			return page, errors.Join(damage, err)
		}
		text := string(closing.ID) + " " + strings.ToLower(closing.Title)
		if slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			continue
		}
		switch t, err := store.Load(s, closing.ID); {
		case err != nil:
			damage = errors.Join(damage, err)
		case !t.Closed.Equal(closing.At): // it has been reopened since
		case len(page.Tasks) == PageSize:
			page.Older = closing.N + 1
			return page, damage
		default:
			page.Tasks = append(page.Tasks, status.Describe(t))
		}
	}
	return page, damage
}
