package cli

import (
	"context"
	"flag"
	"fmt"
	"os"

	"git-dst/cmd/terminal"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/maintain/demo"
	"git-dst/flows/maintain/doctor"
)

func demoCommand() command {
	return command{
		name: "demo", usage: "[--with-sandbox]", summary: "Watch a whole run, with no key or network",
		agents: mayRun("with-sandbox=false"),
		help:   "The model is scripted. The sandbox, relay, checks and accept are the real ones.",
		setup: func(a *app, fs *flag.FlagSet) runner {
			install := withSandboxFlag(fs)
			return func(ctx context.Context, args []string) error {
				if err := atMost(0, args, fs); err != nil {
					return err
				}
				if err := install(ctx); err != nil {
					return err
				}
				if err := doctor.Sandbox(ctx); err != nil {
					return err
				}
				project, err := demo.Open(ctx)
				if err != nil {
					return err
				}
				defer project.Close()
				a.chooseColour(ctx)
				return a.runDemo(ctx, project)
			}
		},
	}
}

func (a *app) runDemo(ctx context.Context, project *demo.Project) error {
	a.out.Printf("This runs in a scratch repository. The model is scripted, so nothing is sent or paid;\nthe sandbox, relay, checks and accept are real.\n")
	for _, step := range []struct {
		story, line string
		fails       bool
	}{
		{"A test fails.", demo.Check, true},
		{"A worker gets a sandboxed copy, and one file to change.", fmt.Sprintf("git dst run -w --scope %s --check '%s' %q", demo.Scope, demo.Check, demo.Brief), false},
		{"Your files are untouched until you have read the result.", "git dst diff", false},
		{"Take it, as a commit.", "git dst accept --commit", false},
		{"The test passes.", demo.Check + " && git log --oneline", false},
	} {
		a.out.Paint(terminal.Dim, "\n# %s\n", step.story)
		a.out.Paint(terminal.Bold, "$ %s\n", step.line)
		cmd := project.Shell(ctx, step.line)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		if err := cmd.Run(); (err != nil) != step.fails {
			return fault.Setup.Errorf("the demo went wrong at '%s'", step.line).Next(next.Doctor.On())
		}
	}
	a.out.Printf("\nTo do this with a real model, run 'git dst setup', then 'git dst run' in a repository of yours.\n")
	return nil
}
