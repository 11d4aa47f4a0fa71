package cli

func routingCommands() []command { return nil }
