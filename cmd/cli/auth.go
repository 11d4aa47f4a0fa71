package cli

import (
	"context"
	"flag"
	"io"
	"os"

	"golang.org/x/term"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/settings/auth"
)

func authCommand() command {
	return command{name: "auth", summary: "Save, check or remove a provider's key", sub: []command{
		keyCommand("set", "Save a key, from a hidden prompt or standard input", userOnly(), func(a *app, fs *flag.FlagSet) keyRunner {
			stdin := fs.Bool("stdin", false, "read the key from standard input")
			return func(ctx context.Context, p auth.Provider) error { return a.saveKey(ctx, p, *stdin) }
		}),
		keyCommand("status", "Say where the key comes from, and exit 78 if there is none", mayRunWithAnyFlag(), func(a *app, _ *flag.FlagSet) keyRunner {
			return func(ctx context.Context, p auth.Provider) error {
				if _, err := auth.Key(p); err != nil {
					return err
				}
				source := auth.Source(p)
				return a.report(ctx, map[string]string{"provider": p.Name, "source": source}, func() {
					if source == "" {
						a.out.Printf("%s needs no key.\n", p.Name)
					} else {
						a.out.Printf("The key for %s comes from %s.\n", p.Name, source)
					}
				})
			}
		}),
		keyCommand("remove", "Delete the saved key", userOnly(), func(a *app, _ *flag.FlagSet) keyRunner {
			return func(ctx context.Context, p auth.Provider) error {
				removed, err := auth.Remove(p)
				if err != nil {
					return err
				}
				return a.report(ctx, map[string]bool{"removed": removed}, func() { a.out.Printf("No key is saved for %s now.\n", p.Name) })
			}
		}),
	}}
}

type keyRunner func(context.Context, auth.Provider) error

// keyCommand is a command about one provider's key.
func keyCommand(name, summary string, agents permit, setup func(*app, *flag.FlagSet) keyRunner) command {
	return command{name: name, usage: "[--provider NAME]", summary: summary, agents: agents, setup: func(a *app, fs *flag.FlagSet) runner {
		a.commonFlags(fs)
		flags, run := settingFlags(fs, "provider"), setup(a, fs)
		return func(ctx context.Context, args []string) error {
			if len(args) > 0 { // it may be the key, so it is not repeated
				return fault.BadInput.Errorf("this command takes no argument, and a key must not be one").Next(next.AuthSet.On().Saying("and paste it at the prompt"))
			}
			s, err := a.settings(ctx, flags)
			if err != nil {
				return err
			}
			p, err := s.ChosenProvider()
			if err != nil {
				return err
			}
			return run(ctx, p)
		}
	}}
}

func (a *app) saveKey(ctx context.Context, p auth.Provider, fromStdin bool) error {
	key, err := a.readKey(ctx, p, fromStdin)
	if err == nil {
		err = auth.Save(p, string(key))
	}
	if err != nil {
		return err
	}
	if source := auth.Source(p); source != auth.File(p) {
		a.notify(source + " is set, and is used in place of the saved key")
	}
	return a.report(ctx, map[string]string{"file": auth.File(p)}, func() { a.out.Printf("Saved in %s.\n", auth.File(p)) })
}

func (a *app) readKey(ctx context.Context, p auth.Provider, fromStdin bool) ([]byte, error) {
	fd := int(os.Stdin.Fd())
	state, notTerminal := term.GetState(fd)
	switch {
	case fromStdin && notTerminal != nil:
		return io.ReadAll(io.LimitReader(a.stdin(ctx), 2*auth.MaxKeyBytes))
	case notTerminal != nil:
		return nil, fault.BadInput.Errorf("there is no terminal to ask on").Next(auth.SetAction(p).With(next.Stdin).Saying("with the key piped to it"))
	}
	a.err.Printf("Key for %s (hidden): ", p.Name)
	defer a.err.Printf("\n")
	var key []byte
	read := make(chan error, 1)
	go func() {
		var err error
		key, err = term.ReadPassword(fd)
		read <- err
	}()
	select {
	case err := <-read:
		return key, err
	case <-ctx.Done():
		_ = term.Restore(fd, state) // so that typing shows again
		return nil, context.Cause(ctx)
	}
}
