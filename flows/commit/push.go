package commit

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"git-dst/flows/provenance"
	"git-dst/gitstate/history"
	"git-dst/gitstate/object"
)

// prePush sends the receipts of the commits that Git is about to push.
func prePush(ctx context.Context, c Call) error {
	options, known := history.Caller("push")
	given := func(long string, short rune) bool {
		return slices.ContainsFunc(options, func(o string) bool {
			return strings.HasPrefix(o, long) || strings.HasPrefix(o, "-") && !strings.HasPrefix(o, "--") && strings.ContainsRune(o, short)
		})
	}
	if given("--dr", 'n') {
		return nil
	}
	if len(c.Args) == 0 { // the pre-commit framework keeps Git's arguments and input, and sets these
		_, err := provenance.PushWith(ctx, c.Dir, os.Getenv("PRE_COMMIT_REMOTE_NAME"),
			[]object.ID{object.ID(cmp.Or(os.Getenv("PRE_COMMIT_TO_REF"), os.Getenv("PRE_COMMIT_LOCAL_BRANCH")))})
		return err
	}
	b := provenance.Blank(c.Dir)
	defer b.Close()
	var leaving []object.ID
	for _, fields := range records(c.Input) { // our ref and commit, then theirs
		if len(fields) < 4 || isNull(fields[1]) || strings.HasPrefix(fields[2], "refs/notes/") {
			continue
		}
		// Git will refuse to overwrite a commit that we have not fetched.
		if known && !isNull(fields[3]) && !given("--force", 'f') {
			if theirs, err := b.List(ctx, history.Only(object.ID(fields[3]))); err == nil && len(theirs) == 0 {
				continue
			}
		}
		leaving = append(leaving, object.ID(fields[1]))
	}
	if len(leaving) == 0 {
		return nil
	}
	_, err := provenance.PushWith(ctx, c.Dir, c.Args[0], leaving)
	return err
}

func isNull(id string) bool { return strings.Trim(id, "0") == "" }
