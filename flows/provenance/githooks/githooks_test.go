package githooks_test

import (
	"testing"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance/githooks"
	"git-dst/flows/task/tasktest"
)

func TestRemoveLeavesTheUsersHooksAsTheyWere(t *testing.T) {
	const listing = `find .git/hooks* ! -name '*.sample' -printf '%p %m %l\n' | sort; cat .git/hooks/pre-commit 2>/dev/null || :`
	for name, setup := range map[string]string{
		"none":            "",
		"a shell script":  `printf '#!/bin/sh\necho mine\n' >.git/hooks/pre-commit; chmod 750 .git/hooks/pre-commit`,
		"another program": `printf '#!/usr/bin/env python3\nprint()\n' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`,
		"a link":          `printf '#!/bin/sh\n' >check; chmod +x check; ln -s ../../check .git/hooks/pre-commit`,
	} {
		t.Run(name, func(t *testing.T) {
			p := tasktest.New(t, "mkdir -p .git/hooks\n"+setup)
			dir, before := p.Repo.Project.Root, p.Sh(listing)
			state, err := githooks.Install(t.Context(), dir, githooks.Options{})
			if err != nil || state.Missing() != nil {
				t.Fatalf("after install %v are missing: %v", state.Missing(), err)
			}
			installed := p.Sh(listing)
			if _, err := githooks.Install(t.Context(), dir, githooks.Options{}); err != nil || p.Sh(listing) != installed {
				t.Errorf("installing again changed the hooks: %v", err)
			}
			if state, err = githooks.Remove(t.Context(), dir, githooks.Options{}); err != nil || state.Any() || p.Sh(listing) != before {
				t.Errorf("%v; left\n%s\nwant\n%s", err, p.Sh(listing), before)
			}
		})
	}
}

func TestASharedDirectoryNeedsConsent(t *testing.T) {
	p := tasktest.New(t, "mkdir ~/hooks; git config core.hooksPath ~/hooks")
	_, err := githooks.Install(t.Context(), p.Repo.Project.Root, githooks.Options{})
	if actions := fault.ActionsOf(err); len(actions) != 1 || !actions[0].Has(next.Shared) || p.Sh("ls ~/hooks") != "" {
		t.Errorf("without consent: %v, %v, and it holds %q", err, actions, p.Sh("ls ~/hooks"))
	}
	if state, err := githooks.Install(t.Context(), p.Repo.Project.Root, githooks.Options{Shared: true}); err != nil || state.Missing() != nil {
		t.Errorf("with consent %v are missing: %v", state.Missing(), err)
	}
}
