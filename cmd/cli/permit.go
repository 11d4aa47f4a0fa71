package cli

import (
	"flag"
	"slices"
	"strconv"
	"strings"

	"git-dst/flows/coordinator/gate"
)

// permit is what a coordinating agent may do with a command. It names what is
// allowed, so that a new command or flag is the user's alone until someone decides otherwise.
type permit struct {
	run     bool
	anyFlag bool
	flags   []string // each is NAME, or NAME=VALUE to allow only that value
}

// userOnly is the permit of a command that widens access, or switches the gate.
func userOnly() permit { return permit{} }

// mayRun permits a command with --path, --json and some more flags.
func mayRun(flags ...string) permit { return permit{run: true, flags: flags} }

// mayRunWithAnyFlag is for a command that only reports, so that overriding a setting grants nothing.
func mayRunWithAnyFlag() permit { return permit{run: true, anyFlag: true} }

// mayLaunch is mayRun with those of launchFlags that grant nothing. The caps and
// the sandbox hold whichever effort and runtime are chosen.
func mayLaunch(flags ...string) permit {
	return mayRun(append(flags, "effort", "runtime", "timeout", "detach", "no-wait", "dirty=false", "w=false", "access=read-only")...)
}

// mayVerify is mayRun with policyFlags, which hold for one run only.
func mayVerify(flags ...string) permit {
	return mayRun(append(flags, "policy", "allowed-signers", "require-signature", "require-checks", "allow-failed-checks", "allow-overrides", "offline", "forbid")...)
}

func (p permit) allows(f givenFlag) bool {
	return p.anyFlag || f.name == "path" || f.name == "json" || slices.Contains(p.flags, f.name) || slices.Contains(p.flags, f.name+"="+f.value)
}

// readInvocation tells the gate what dispatch would make of args.
func readInvocation(args []string) (in gate.Invocation) {
	c, name, rest, err := find(args)
	if err != nil {
		return gate.Invocation{Unclear: slices.ContainsFunc(args, func(arg string) bool {
			return strings.HasPrefix(arg, "-") && commonFlagWords([]string{arg}) == 0
		})}
	} else if c.setup == nil {
		return in
	}
	fs := flag.NewFlagSet(name, flag.ContinueOnError)
	c.setup(new(app), fs)
	flags, _ := separate(fs, rest, c.verbatim)
	in.UserOnly = !c.agents.run
	for _, f := range givenFlags(fs, flags) {
		switch {
		case f.name == "h" || f.name == "help":
			return gate.Invocation{}
		case f.name == "path":
			in.Elsewhere = true
		case fs.Lookup(f.name) == nil || c.agents.allows(f):
		case f.name == "w" || f.name == "access":
			in.Writes = true
		default:
			in.UserOnly = true
		}
	}
	return in
}

// givenFlag is a flag on a command line. A switch's value is "true" or "false".
type givenFlag struct{ name, value string }

// givenFlags pairs the flags from [separate] with their values. Unlike parsing, it goes on past a mistake.
func givenFlags(fs *flag.FlagSet, flags []string) (given []givenFlag) {
	for i := 0; i < len(flags); i++ {
		name, value, hasValue := strings.Cut(strings.TrimLeft(flags[i], "-"), "=")
		switch known := fs.Lookup(name); {
		case known == nil:
		case isSwitch(known):
			on, err := strconv.ParseBool(value)
			value = strconv.FormatBool(on || err != nil)
		case !hasValue && i+1 < len(flags):
			i++
			value = flags[i]
		}
		given = append(given, givenFlag{name, value})
	}
	return given
}
