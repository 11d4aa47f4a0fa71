package cli

func proveCommands() []command {
	return []command{blameCommand(), verifyCommand(), pushCommand(), fetchCommand(), releaseCommand(), gitHookCommand(), followPushCommand()}
}

// first returns the first argument, or nothing if it was left out.
func first(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}
