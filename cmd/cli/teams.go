package cli

func teamCommands() []command { return []command{approveCommand(), discardCommand(), rolesCommand()} }
