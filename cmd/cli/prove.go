package cli

func proveCommands() []command { return nil }
