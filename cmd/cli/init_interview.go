package cli

import (
	"bufio"
	"context"
	"os"
	"slices"
	"strings"

	"git-dst/flows/coordinator/gate"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
)

// interview asks for the choices that neither a flag nor a saved setting has made.
// It reports whether the user then asked for the Git hooks.
func (a *app) interview(ctx context.Context, r *repo.Repo, choices settings.Flags, askAboutGit bool) (git bool, _ error) {
	s, err := r.Settings(ctx, choices)
	if err != nil {
		return false, err
	}
	answers := make(chan string)
	go func() {
		defer close(answers)
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			answers <- strings.ToLower(strings.TrimSpace(lines.Text()))
		}
	}()
	yes := func(question string) bool {
		for a.err.Printf("%s [y/N] ", question); ; a.err.Printf("Please answer y or n. [y/N] ") {
			select {
			case answer := <-answers:
				if slices.Contains([]string{"y", "yes", "n", "no", ""}, answer) {
					return strings.HasPrefix(answer, "y")
				}
			case <-ctx.Done():
				return false
			}
		}
	}
	if s.Origin("access") == "default" && !s.MayWrite() && yes("Let workers write, in sandboxed copies of this project?") {
		choices["access"] = string(settings.FullAccess)
	}
	if s.Origin("gate") == "default" && yes("The gate denies the agent's unplanned work. Should it only remind?") {
		choices["gate"] = gate.Advise
	}
	git = askAboutGit && yes("Install Git hooks, to record in commits what workers wrote?")
	return git, context.Cause(ctx)
}
