package cli

import (
	"context"
	"flag"
	"os"
	"syscall"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/maintain/doctor"
)

func sandboxCommand() command {
	return command{name: "sandbox", summary: "Install or remove what the sandbox needs on this machine", sub: []command{{
		name: "install", summary: "Install bubblewrap, and on Ubuntu our AppArmor profile, with sudo",
		help: "It installs only what is missing, and prints each command that it runs.",
		setup: func(_ *app, fs *flag.FlagSet) runner {
			return func(ctx context.Context, args []string) error {
				if err := atMost(0, args, fs); err != nil {
					return err
				}
				_, err := doctor.InstallSandbox(ctx, os.Stderr)
				return err
			}
		},
	}, {
		name: "remove", summary: "Unload and delete our AppArmor profile, with sudo",
		help: "Bubblewrap stays, since other programs may use it.",
		setup: func(_ *app, fs *flag.FlagSet) runner {
			return func(ctx context.Context, args []string) error {
				if err := atMost(0, args, fs); err != nil {
					return err
				}
				return doctor.RemoveProfiles(ctx, os.Stderr)
			}
		},
	}}}
}

// withSandboxFlag declares the permission to install, and returns what uses it if it is given.
func withSandboxFlag(fs *flag.FlagSet) func(context.Context) error {
	permitted := fs.Bool("with-sandbox", false, "first do what 'git dst sandbox install' does, with sudo")
	return func(ctx context.Context) error {
		if !*permitted {
			return nil
		}
		if restart, err := doctor.InstallSandbox(ctx, os.Stderr); err != nil || !restart {
			return err
		}
		self, err := os.Executable()
		if err == nil {
			err = syscall.Exec(self, append(os.Args, "--with-sandbox=false"), os.Environ())
		}
		return fault.Internal.Errorf("start again under the AppArmor profile: %w", err).Next(next.Do("run the command again"))
	}
}
