package gate

import (
	"slices"
	"strings"

	"git-dst/flows/coordinator"
	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/gate/shell"
)

// Invocation is what a command line of 'git dst' asks for. One that would only print help, or be refused, asks for nothing.
type Invocation struct {
	UserOnly  bool // the command, or one of its flags, is the user's alone
	Writes    bool // it gives workers write access
	Elsewhere bool // it may be for another project
	Unclear   bool // it has flags, but for no command that we know
}

// reserved reports whether only the user may run a command.
func (g Gate) reserved(command []string, mayWrite bool) bool {
	switch program, args := command[0], command[1:]; program {
	case "git-dst":
		in := g.ReadCommand(args)
		return in.UserOnly ||
			in.Writes && (!mayWrite || in.Elsewhere) || // what is granted here is not granted in another project
			in.Unclear && !shell.Known(strings.Join(args, " ")) // the shell may yet make it any command
	case "git-config":
		return changesProjectID(args)
	}
	return slices.ContainsFunc(coordinator.All(), func(c agent.Coordinator) bool { return c.RemovesServer(command) })
}

// changesProjectID reports whether the arguments of 'git config' would part the project from its state.
func changesProjectID(args []string) bool {
	i := slices.IndexFunc(args, func(arg string) bool { return strings.EqualFold(arg, "dst.id") || strings.EqualFold(arg, "dst") })
	return i >= 0 && (i < len(args)-1 || slices.ContainsFunc(args, func(arg string) bool {
		return strings.Contains(arg, "unset") || strings.HasSuffix(arg, "-section")
	}))
}
