package cli

import (
	"context"
	"flag"
	"runtime/debug"
)

// stamp is a release's version. 'make dist' has the linker set it.
var stamp string

func versionCommand() command {
	return command{
		name: "version", summary: "Print the version",
		agents: mayRun(),
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.jsonFlag(fs)
			return func(ctx context.Context, _ []string) error {
				return a.report(ctx, map[string]string{"version": version()}, func() { a.out.Printf("git dst %s\n", version()) })
			}
		},
	}
}

// version is the release's, or else what Go derived from the commit.
func version() string {
	if stamp != "" {
		return stamp
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
