package provenance

import (
	"context"
	"os"
	"strings"

	"git-dst/flows/provenance/receipt"
	"git-dst/flows/repo"
	"git-dst/gitstate/notes"
)

// readPushed reads the list, a line each, of the project's own receipts that some remote is known to have.
// The repository knows that too, but the list must outlive it. Losing it only overstates what is unpushed.
func readPushed(file string) map[receipt.ID]bool {
	data, _ := os.ReadFile(file) // there is none before the first push
	pushed := map[receipt.ID]bool{}
	for id := range strings.FieldsSeq(string(data)) {
		pushed[receipt.ID(id)] = true
	}
	return pushed
}

// notePushed records that a remote has those of the project's own receipts that are in sets.
func (b *Book) notePushed(sets ...notes.Set) {
	if b.pushedFile == "" {
		return
	}
	skip := readPushed(b.pushedFile)
	for _, r := range b.absent(sets...) {
		skip[r.ID] = true
	}
	var lines strings.Builder
	for id := range b.own {
		if !skip[id] {
			lines.WriteString(string(id) + "\n")
		}
	}
	if f, err := os.OpenFile(b.pushedFile, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = f.WriteString(lines.String())
		_ = f.Close()
	}
}

// Unpushed counts the receipts in a project's state that no remote is known to have. It needs no work tree.
func Unpushed(ctx context.Context, r *repo.Repo) (n int, err error) {
	lines, err := ownLines(ctx, r)
	counted := readPushed(r.PushedFile())
	for _, line := range lines {
		if record, err := receipt.Parse(line); err == nil && !counted[record.ID] { // other notes describe results
			counted[record.ID] = true
			n++
		}
	}
	return n, err
}
