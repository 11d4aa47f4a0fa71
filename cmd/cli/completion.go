package cli

import (
	"context"
	"embed"
	"flag"
	"slices"
	"strings"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
)

//go:embed completion
var completionScripts embed.FS

func completionCommand() command {
	return command{
		name: "completion", usage: "(bash | zsh)", summary: "Print a shell's completion script",
		agents: mayRun(),
		help:   "The packages and 'make install' put these where the shells look for them.",
		setup: func(a *app, _ *flag.FlagSet) runner {
			return func(_ context.Context, args []string) error {
				script, err := completionScripts.ReadFile("completion/" + strings.Join(args, " "))
				if err != nil {
					return fault.BadInput.Errorf("there are scripts for two shells").Next(next.Completion.On().Given("bash"), next.Completion.On().Given("zsh"))
				}
				a.out.Raw(script)
				return nil
			}
		},
	}
}

// completeCommand is what the scripts call, with the words up to the cursor.
func completeCommand() command {
	return command{
		name:   "complete",
		agents: mayRun(),
		setup: func(a *app, _ *flag.FlagSet) runner {
			return func(_ context.Context, words []string) error {
				if last := len(words) - 1; last >= 0 {
					for _, c := range candidates(words[:last], words[last]) {
						a.out.Printf("%s:%s\n", c.name, c.usage)
					}
				}
				return nil
			}
		},
	}
}

// candidates returns the commands or flags that start with partial and may
// follow typed. Where there is none, the shell offers files.
func candidates(typed []string, partial string) (list []option) {
	wantsFlag := strings.HasPrefix(partial, "-")
	if len(typed) > 0 && typed[0] == "help" && !wantsFlag {
		typed = typed[1:]
	}
	c, _, rest, err := find(typed)
	switch {
	case err != nil, slices.Contains(rest, "--"):
	case wantsFlag:
		list = options(c.flags())
	case len(rest) == 0:
		for _, sub := range c.sub {
			if sub.summary != "" {
				list = append(list, option{name: sub.name, usage: sub.summary})
			}
		}
	}
	return slices.DeleteFunc(list, func(o option) bool { return !strings.HasPrefix(o.name, partial) })
}
