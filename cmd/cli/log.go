package cli

import (
	"context"
	"encoding/json"
	"flag"

	"git-dst/cmd/terminal"
	"git-dst/flows/repo"
	"git-dst/flows/repo/transcript"
	"git-dst/flows/status"
	"git-dst/flows/task"
)

func logCommand() command {
	return command{
		name: "log", usage: "[-f] [ID]", summary: "Show a worker's transcript",
		agents: mayRunWithAnyFlag(),
		help:   "With --json it prints an object on each line.",
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			follow := fs.Bool("f", false, "follow it until the attempt ends")
			return a.selected(func(ctx context.Context, r *repo.Repo, sel task.Selection) error {
				if !*follow {
					defer a.page(ctx)()
				}
				a.chooseColour(ctx)
				return status.Transcript(ctx, r, sel, *follow, a.printEntry)
			})
		},
	}
}

func (a *app) printEntry(e transcript.Entry) {
	if a.json {
		line, _ := json.Marshal(e) // it was decoded from JSON
		a.out.Raw([]byte(terminal.JSON(string(line)) + "\n"))
		a.printed = true
		return
	}
	switch e.Kind {
	case transcript.Call:
		a.out.Paint(terminal.Cyan, "%d %s: %s\n", e.Step, terminal.Line(e.Tool), terminal.Line(e.Text))
	case transcript.Output:
		a.out.Indent(e.Text)
	case transcript.Say:
		a.out.Paint(terminal.Bold, "%d worker:\n", e.Step)
		a.out.Indent(e.Text)
	case transcript.Message, transcript.Note:
		a.out.Paint(terminal.Yellow, "%s:\n", e.Kind)
		a.out.Indent(e.Text)
	}
}
