package cli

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
