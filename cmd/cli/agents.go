package cli

import (
	"context"
	"flag"
	"os"

	"git-dst/cmd/hook"
	"git-dst/cmd/mcp"
	"git-dst/flows/coordinator"
	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/gate"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
)

func agentCommands() []command {
	return []command{initCommand(), detachCommand(), hooksCommand(), soloCommand(), mcpCommand(), hookCommand()}
}

// agentsFlag declares a flag that names one coordinator, or both.
func agentsFlag(fs *flag.FlagSet, name string) *[]agent.Coordinator {
	var agents []agent.Coordinator
	fs.Func(name, "the `AGENT`: "+coordinator.Choices(), func(value string) (err error) {
		agents, err = coordinator.Parse(value)
		return err
	})
	return &agents
}

// agentsFlags is agentsFlag under two names.
func agentsFlags(fs *flag.FlagSet, name, other string) *[]agent.Coordinator {
	agents := agentsFlag(fs, name)
	fs.Var(fs.Lookup(name).Value, other, "the same as --"+name+" `AGENT`")
	return agents
}

// agentOperand takes a first argument that names an agent as if it were the flag, and returns the rest.
func agentOperand(args []string, agents *[]agent.Coordinator) []string {
	if len(args) == 0 || len(*agents) > 0 {
		return args
	}
	named, err := coordinator.Parse(args[0])
	if err != nil {
		return args
	}
	*agents = named
	return args[1:]
}

func orAll(agents []agent.Coordinator) []agent.Coordinator {
	if len(agents) == 0 {
		return coordinator.All()
	}
	return agents
}

func hookCommand() command {
	return command{name: "hook", usage: "--runtime AGENT", summary: "Answer the agent's hook event on standard input",
		setup: func(_ *app, fs *flag.FlagSet) runner {
			agents := agentsFlag(fs, "runtime")
			return func(ctx context.Context, _ []string) error {
				if len(*agents) != 1 {
					return fault.BadInput.Errorf("the hook must know which agent calls it").Next(next.Do("name one with --runtime"))
				}
				return hook.Serve(ctx, gate.Gate{Agent: (*agents)[0], ReadCommand: readInvocation}, os.Stdin, os.Stdout)
			}
		}}
}

func mcpCommand() command {
	return command{name: "mcp", usage: "[--runtime AGENT] [--wait TIME]", summary: "Serve a coordinator's tools over MCP",
		agents: mayRun("runtime", "wait"),
		help:   "With --runtime there are tools only in a project that is attached to that agent.",
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.pathFlag(fs)
			agents, wait := agentsFlag(fs, "runtime"), durationFlag(fs, "wait", "let a call wait for workers for at most `TIME`")
			return func(ctx context.Context, args []string) error {
				if err := atMost(0, args, fs); err != nil {
					return err
				}
				server := mcp.Server{Dir: a.dir, Version: version(), Wait: *wait}
				if len(*agents) == 1 {
					server.Agent = (*agents)[0]
				}
				return server.Serve(ctx)
			}
		}}
}

func soloCommand() command {
	return command{name: "solo", usage: "--why TEXT [PATH]...", summary: "As an agent, take on a question or a small edit without a plan",
		agents: mayRun("why", "users"),
		help:   "The gate then lets the agent read, and write up to five files at the paths, until the user's next prompt.",
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			why, users := fs.String("why", "", "the `TEXT` that says why no plan is needed"), listFlag(fs, "users", "say that the user changed `PATH`")
			return func(ctx context.Context, args []string) error {
				r, err := a.open(ctx)
				if err != nil {
					return err
				}
				answer, err := gate.Solo(ctx, r, coordinator.Session(), gate.Claim{Why: *why, Scope: args, Users: *users})
				if err != nil {
					return err
				}
				return a.report(ctx, map[string]string{"answer": answer}, func() { a.out.Printf("%s\n", answer) })
			}
		}}
}
