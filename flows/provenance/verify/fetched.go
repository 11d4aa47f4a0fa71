package verify

import (
	"context"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance"
	"git-dst/gitstate/notes"
)

// checkFetched fails if the remote has notes that the clone lacks, since Git copies
// none. A clone with notes can do without an answer: unreached then names the remote.
func checkFetched(ctx context.Context, b *provenance.Book) (unreached string, _ error) {
	remote, err := notes.FindRemote(ctx, b.Git, "")
	if err != nil || !remote.Exists() {
		return "", err
	}
	offer, err := remote.Ask(ctx)
	if err != nil && b.HasNotes() {
		return remote.String(), ctx.Err()
	} else if err != nil {
		return "", fault.Setup.Errorf("this clone has no receipts, and %s cannot say whether there are any: %w", remote, err).
			Next(next.Fetch.On().Saying("when it can be reached"), next.Do("add --offline if the project has none"))
	}
	if merged, err := b.Merged(ctx, offer); err != nil || merged {
		return "", err
	}
	return "", fault.Setup.Errorf("%s has receipts that this clone has not fetched", remote).Next(next.Fetch.On())
}
