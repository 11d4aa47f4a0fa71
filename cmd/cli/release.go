package cli

import (
	"cmp"
	"context"
	"flag"
	"os"

	"git-dst/cmd/actions"
	"git-dst/cmd/terminal"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance/release"
)

func releaseCommand() command {
	return command{name: "release", summary: "Verify a GitHub release", sub: []command{{
		name: "verify", usage: "TAG [--repo OWNER/NAME]", summary: "Check a release's tag, assets and commits",
		agents: mayVerify("repo"),
		help: `
The tag on GitHub must be the commit that you have, every asset must match its
published checksum, and the commits since the previous release must verify.

GITHUB_TOKEN or GH_TOKEN gives access to drafts and private repositories, and
GITHUB_API_URL names a GitHub Enterprise server.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			opts := a.policyFlags(fs)
			repo := fs.String("repo", "", "look in `OWNER/NAME`, not in the remote's repository")
			return func(ctx context.Context, args []string) error {
				if first(args) == "" {
					return fault.BadInput.Errorf("no tag was named").Next(next.ReleaseVerify.On().Given("TAG"))
				} else if err := atMost(1, args, fs); err != nil {
					return err
				}
				r, err := release.Verify(ctx, a.dir, release.Request{
					Tag: args[0], Repo: *repo, Options: *opts,
					APIURL: os.Getenv("GITHUB_API_URL"), Token: cmp.Or(os.Getenv("GH_TOKEN"), os.Getenv("GITHUB_TOKEN")),
				})
				if err != nil {
					return err
				}
				if err := a.report(ctx, r, func() { a.printRelease(r) }); err != nil {
					return err
				}
				if err := a.tellActions(actions.Released(r)); err != nil {
					return err
				}
				return r.Err()
			}
		},
	}}}
}

func (a *app) printRelease(r *release.Report) {
	a.out.Paint(terminal.Bold, "%s\n", terminal.Line(r.String()))
	for _, c := range r.Checks {
		a.printMark(c.OK)
		a.out.Printf(" %s\n", terminal.Line(c.Subject+": "+c.Message))
	}
	a.printVerified(r.Commits)
}
