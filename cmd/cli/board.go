package cli

import (
	"context"
	"flag"

	"git-dst/cmd/board"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
)

func boardCommand() command {
	return command{
		name: "board", usage: "[--port N]", summary: "Watch, steer and review work in a browser",
		agents: mayRun("port"),
		help: `
It serves one page on 127.0.0.1 and prints its URL, until it is interrupted.
Whoever has that URL can accept results, so keep it to yourself. Work that the
board starts goes on after it has stopped. It cannot change access or providers.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			port := fs.Int("port", 0, "listen on port `N`, not on any free one")
			return func(ctx context.Context, args []string) error {
				if err := atMost(0, args, fs); err != nil {
					return err
				}
				if *port < 0 || *port > 65535 {
					return fault.BadInput.Errorf("%d is not a port", *port).Next(next.Do("give --port a number from 1 to 65535"), next.Do("leave it out"))
				}
				r, err := a.open(ctx)
				if err != nil {
					return err
				}
				return board.Serve(ctx, r, *port, func(url string) {
					_ = a.report(ctx, map[string]string{"url": url}, func() { // a string always encodes
						a.out.Printf("%s\n", url)
						a.notify("Open that in a browser. Ctrl-C stops the board, and no worker")
					})
				}, a.notify)
			}
		},
	}
}
