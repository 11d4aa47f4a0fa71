package cli

import (
	"context"
	"flag"
	"fmt"
	"strings"
)

const tagline = "git dst hands bounded tasks to cheap models in a sandbox, and gives back checked, priced commits."

func helpCommand() command {
	return command{
		name: "help", usage: "[COMMAND]", summary: "Describe a command",
		agents: mayRun("markdown", "man"),
		setup: func(a *app, fs *flag.FlagSet) runner {
			markdown := fs.Bool("markdown", false, "print the whole reference as Markdown")
			man := fs.Bool("man", false, "print the whole reference as a man page")
			return func(_ context.Context, args []string) error {
				switch {
				case *markdown:
					a.out.Printf("%s", reference())
					return nil
				case *man:
					a.out.Printf("%s", manPage())
					return nil
				}
				c, name, _, err := find(args)
				if err == nil {
					a.printHelp(c, name)
				}
				return err
			}
		},
	}
}

func (a *app) printHelp(c command, name string) {
	if name != "" {
		a.out.Printf("%s", describe(c, name))
		return
	}
	a.out.Printf("usage: git dst COMMAND [ARGUMENTS]\n\n%s\n", tagline)
	for _, g := range groups() {
		a.out.Printf("\n%s\n%s", g.title, listing(g.commands))
	}
	a.out.Printf("\nRun 'git dst help COMMAND' for more, or 'git dst demo' to see it work.\n")
}

func listing(commands []command) string {
	var b strings.Builder
	for _, c := range commands {
		if c.summary != "" {
			fmt.Fprintf(&b, "  %-11s%s\n", c.name, c.summary)
		}
	}
	return b.String()
}

func describe(c command, name string) string {
	var b strings.Builder
	if len(c.sub) > 0 {
		c.usage = "COMMAND"
	}
	fmt.Fprintf(&b, "%s\n\n%s.\n", strings.TrimSpace("usage: git dst "+name+" "+c.usage), c.summary)
	if c.help != "" {
		fmt.Fprintf(&b, "\n%s\n", strings.TrimSpace(c.help))
	}
	if len(c.sub) > 0 {
		fmt.Fprintf(&b, "\n%s", listing(c.sub))
	}
	all, separator, width := options(c.flags()), "\n", 24
	for _, o := range all {
		width = max(width, len(o.name+" "+o.value))
	}
	for _, o := range all {
		fmt.Fprintf(&b, "%s  %-*s  %s\n", separator, width, o.name+" "+o.value, o.usage)
		separator = ""
	}
	return b.String()
}

// flags returns the flags that c declares, to be described and not parsed.
func (c command) flags() *flag.FlagSet {
	fs := flag.NewFlagSet(c.name, flag.ContinueOnError)
	if c.setup != nil {
		c.setup(&app{}, fs)
	}
	return fs
}

// option is a flag as the user sees it.
type option struct {
	name  string // with its dashes
	value string // none for a switch
	usage string
}

func options(fs *flag.FlagSet) (list []option) {
	fs.VisitAll(func(f *flag.Flag) {
		value, usage := flag.UnquoteUsage(f)
		if isSwitch(f) {
			value = ""
		}
		list = append(list, option{"--"[:min(2, len(f.Name))] + f.Name, value, usage})
	})
	return list
}
