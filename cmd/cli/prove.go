package cli

func proveCommands() []command {
	return []command{blameCommand(), verifyCommand(), pushCommand(), fetchCommand(), releaseCommand(), gitHookCommand(), followPushCommand()}
}
