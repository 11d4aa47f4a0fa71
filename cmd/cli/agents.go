package cli

import (
	"context"
	"flag"
	"os"

	"git-dst/cmd/hook"
	"git-dst/cmd/mcp"
	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/gate"
	"git-dst/flows/fault"
)

func agentCommands() []command {
	return []command{initCommand(), detachCommand(), hooksCommand(), soloCommand(), mcpCommand(), hookCommand()}
}

// agentsFlag declares a flag that names one coordinator, or both.
func agentsFlag(fs *flag.FlagSet, name string) *[]agent.Runtime {
	var runtimes []agent.Runtime
	fs.Func(name, "the `AGENT`: claude, codex or both", func(value string) (err error) {
		runtimes, err = agent.ParseRuntimes(value)
		return err
	})
	return &runtimes
}

// agentsFlags is agentsFlag under two names.
func agentsFlags(fs *flag.FlagSet, name, other string) *[]agent.Runtime {
	runtimes := agentsFlag(fs, name)
	fs.Var(fs.Lookup(name).Value, other, "the same as --"+name+" `AGENT`")
	return runtimes
}

// agentOperand takes a first argument that names an agent as if it were the flag, and returns the rest.
func agentOperand(args []string, runtimes *[]agent.Runtime) []string {
	if len(args) == 0 || len(*runtimes) > 0 {
		return args
	}
	named, err := agent.ParseRuntimes(args[0])
	if err != nil {
		return args
	}
	*runtimes = named
	return args[1:]
}

func orBoth(runtimes []agent.Runtime) []agent.Runtime {
	if len(runtimes) == 0 {
		return agent.Runtimes()
	}
	return runtimes
}

func hookCommand() command {
	return command{name: "hook", usage: "--runtime AGENT", summary: "Answer the agent's hook event on standard input",
		setup: func(_ *app, fs *flag.FlagSet) runner {
			runtimes := agentsFlag(fs, "runtime")
			return func(ctx context.Context, _ []string) error {
				if len(*runtimes) != 1 {
					return fault.BadInput.Errorf("the hook must know which agent calls it.\nGive --runtime claude or --runtime codex")
				}
				return hook.Serve(ctx, (*runtimes)[0], os.Stdin, os.Stdout)
			}
		}}
}

func mcpCommand() command {
	return command{name: "mcp", usage: "[--runtime AGENT] [--wait TIME]", summary: "Serve a coordinator's tools over MCP",
		help: "With --runtime there are tools only in a project that is attached to that agent.",
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.pathFlag(fs)
			runtimes, wait := agentsFlag(fs, "runtime"), durationFlag(fs, "wait", "let a call wait for workers for at most `TIME`")
			return func(ctx context.Context, args []string) error {
				if err := atMost(0, args, fs); err != nil {
					return err
				}
				server := mcp.Server{Dir: a.dir, Version: version(), Wait: *wait}
				if len(*runtimes) == 1 {
					server.Runtime = (*runtimes)[0]
				}
				return server.Serve(ctx)
			}
		}}
}

func soloCommand() command {
	return command{name: "solo", usage: "--why TEXT [PATH]...", summary: "As an agent, take on a question or a small edit without a plan",
		help: "The gate then lets the agent read, and write up to five files at the paths, until the user's next prompt.",
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			why, users := fs.String("why", "", "the `TEXT` that says why no plan is needed"), listFlag(fs, "users", "say that the user changed `PATH`")
			return func(ctx context.Context, args []string) error {
				r, err := a.open(ctx)
				if err != nil {
					return err
				}
				answer, err := gate.Solo(ctx, r, agent.Session(), gate.Claim{Why: *why, Scope: args, Users: *users})
				if err != nil {
					return err
				}
				return a.report(ctx, map[string]string{"answer": answer}, func() { a.out.Printf("%s\n", answer) })
			}
		}}
}
