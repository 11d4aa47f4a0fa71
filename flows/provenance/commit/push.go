package commit

import (
	"cmp"
	"context"
	"os"
	"strings"

	"git-dst/flows/provenance"
	"git-dst/gitstate/history"
	"git-dst/gitstate/object"
)

// prePush has the receipts of the commits that Git is about to push sent after
// them. Git has no hook after a push, and the remote may yet refuse it.
func prePush(ctx context.Context, c Call) error {
	caller, _ := history.FindCaller("push")
	if caller.Given("--dr", "n") {
		return nil
	}
	l := readLeaving(c)
	if len(l.To) == 0 {
		return nil
	}
	if news, err := provenance.HasNews(ctx, c.Dir, l); err != nil || !news {
		return err
	}
	return startFollower(c.Dir, followed{Pusher: caller, Leaving: l})
}

func readLeaving(c Call) provenance.Leaving {
	l := provenance.Leaving{Remote: c.arg(0, "PRE_COMMIT_REMOTE_NAME"), Address: c.arg(1, "PRE_COMMIT_REMOTE_URL")}
	if len(c.Args) == 0 { // the pre-commit framework keeps Git's input, and tells of one ref
		l.To = []object.ID{object.ID(cmp.Or(os.Getenv("PRE_COMMIT_TO_REF"), os.Getenv("PRE_COMMIT_LOCAL_BRANCH")))}
		return l
	}
	for _, f := range records(c.Input) { // our name as it was typed, our object, their ref and their object
		if f = f[max(len(f)-4, 0):]; len(f) != 4 || history.UnlessNull(f[1]) == "" || strings.HasPrefix(f[2], "refs/notes/") {
			continue
		}
		l.To = append(l.To, object.ID(f[1]))
		if theirs := history.UnlessNull(f[3]); theirs != "" {
			l.From = append(l.From, theirs)
		}
	}
	return l
}
