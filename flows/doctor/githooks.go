package doctor

import (
	"context"

	"git-dst/flows/desk"
)

// gitHooks reports on the project's Git hooks.
func gitHooks(context.Context, *desk.Desk) []Finding { return nil }
