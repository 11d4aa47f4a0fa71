package cli

func teamCommands() []command { return nil }
