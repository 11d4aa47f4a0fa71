package cli

import (
	"context"
	"errors"
	"flag"
	"io"
	"log/slog"
	"slices"
	"strings"

	"github.com/peterbourgon/ff/v3"

	"git-dst/flows/fault"
)

// command is a node of the command tree, from which help and the reference are generated.
type command struct {
	name    string
	aliases []string
	usage   string // what follows the name
	summary string // one line; none hides the command
	help    string
	sub     []command

	// agents is what a coordinating agent may do with it. Left out, the command is the user's alone.
	agents permit

	// setup declares the flags and returns what to run once they are parsed.
	setup func(a *app, fs *flag.FlagSet) runner
	// verbatim commands get unknown flags and "--" among their arguments.
	verbatim bool
}

type runner func(ctx context.Context, args []string) error

type group struct {
	title    string
	commands []command
}

func groups() []group {
	return []group{
		{"Start", slices.Concat([]command{demoCommand(), setupCommand(), authCommand(), doctorCommand(), configCommand(), switchCommand(true), switchCommand(false)}, agentCommands())},
		{"Delegate", []command{runCommand(), planCommand(), waitCommand(), haltCommand(), resumeCommand(), cancelCommand(), superviseCommand()}},
		{"Review", []command{statusCommand(), showCommand(), diffCommand(), logCommand(), checkCommand(), acceptCommand(), reworkCommand(), rejectCommand(), doneCommand(), boardCommand()}},
		{"Teams", teamCommands()},
		{"Prove", proveCommands()},
		{"Maintain", slices.Concat(routingCommands(), []command{workspaceCommand(), sandboxCommand(), gcCommand(), adoptCommand(), versionCommand(), completionCommand(), completeCommand(), helpCommand()})},
	}
}

// find returns the command that args start with, its full name and the remaining arguments.
func find(args []string) (c command, name string, rest []string, err error) {
	for _, g := range groups() {
		c.sub = append(c.sub, g.commands...)
	}
	var early []string // the common flags, which may come before the command, as Git's do
	for len(args) > 0 && len(c.sub) > 0 {
		if n := commonFlagWords(args); n > 0 {
			early, args = append(early, args[:n]...), args[n:]
			continue
		} else if strings.HasPrefix(args[0], "-") {
			break
		}
		i := slices.IndexFunc(c.sub, func(c command) bool { return c.name == args[0] || slices.Contains(c.aliases, args[0]) })
		if i < 0 {
			return c, name, nil, unknownCommand(c, name, args[0])
		}
		c, name, args = c.sub[i], strings.TrimSpace(name+" "+c.sub[i].name), args[1:]
	}
	return c, name, append(early, args...), nil
}

func (a *app) dispatch(ctx context.Context, args []string) error {
	if len(args) > 0 && args[0] == "--version" {
		args[0] = "version"
	}
	c, name, args, err := find(args)
	if err != nil {
		return err
	}
	slog.LogAttrs(ctx, slog.LevelDebug, "command", slog.String("name", name))
	if c.setup == nil {
		asked := slices.Contains(args, "-h") || slices.Contains(args, "--help")
		if len(args) > 0 && !asked {
			return fault.BadInput.Errorf("a command is needed, and only --path and --json may come before it").Next(helpOn(name).Saying("to list them"))
		}
		if a.printHelp(c, name); name != "" && !asked {
			return statusOf(fault.BadInput)
		}
		return nil
	}
	fs := flag.NewFlagSet(name, flag.ContinueOnError)
	fs.SetOutput(io.Discard)
	run := c.setup(a, fs)
	flags, operands := separate(fs, args, c.verbatim)
	if err := ff.Parse(fs, flags); errors.Is(err, flag.ErrHelp) {
		a.printHelp(c, name)
		return nil
	} else if err != nil {
		return fault.BadInput.Errorf("%s", flagProblem(err)).Next(helpOn(name))
	}
	return run(ctx, operands)
}

// separate sorts args into flags and operands, so that flags may come anywhere, as in Git.
func separate(fs *flag.FlagSet, args []string, verbatim bool) (flags, operands []string) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		known := fs.Lookup(name)
		switch {
		case arg == "--" && verbatim:
			return flags, append(operands, args[i:]...)
		case arg == "--":
			return flags, append(operands, args[i+1:]...)
		case arg == "-", !strings.HasPrefix(arg, "-"), known == nil && strings.ContainsAny(name, " \n"): // text such as "- fix this"
			operands = append(operands, arg)
		case known == nil && verbatim && name != "h" && name != "help":
			operands = append(operands, arg)
		case known != nil && !hasValue && !isSwitch(known) && i+1 < len(args):
			flags = append(flags, arg, args[i+1])
			i++
		default:
			flags = append(flags, arg)
		}
	}
	return flags, operands
}

func isSwitch(f *flag.Flag) bool {
	b, ok := f.Value.(interface{ IsBoolFlag() bool })
	return ok && b.IsBoolFlag()
}

// atMost refuses operands beyond the first n.
func atMost(n int, args []string, fs *flag.FlagSet) error {
	if len(args) > n {
		return fault.BadInput.Errorf("unexpected argument %q", args[n]).Next(helpOn(fs.Name()))
	}
	return nil
}
