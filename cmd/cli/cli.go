// Package cli is the command line. Each command parses its flags, calls one
// flow and renders the answer; none holds a rule.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"

	"git-dst/cmd/terminal"
	"git-dst/cmd/trace"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/maintain"
	"git-dst/flows/repo"
)

// app is one invocation.
type app struct {
	out, err *terminal.Stream
	dir      string // --path
	json     bool   // --json
	printed  bool   // a JSON document has been written
	repo     *repo.Repo
}

// Main runs the command that args name, and returns its exit code.
func Main(args []string) int {
	ctx, interrupt := context.WithCancelCause(context.Background())
	defer interrupt(nil)
	if len(args) == 0 || args[0] != "hook" { // it has nothing to wind up, and listening starts two threads
		interruptOnSignal(interrupt)
		// With two, waiting for a lock and for Git takes both, and the runtime needs up to 10 ms to notice.
		runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), 4))
	}

	a := &app{out: terminal.NewStream(os.Stdout), err: terminal.NewStream(os.Stderr), dir: "."}
	trace.Start(a.err.Writer())
	err := a.dispatch(ctx, args)
	if a.repo != nil {
		a.repo.Close()
	}
	if err != nil && ctx.Err() != nil && !errors.As(err, new(exitStatus)) {
		err = fault.Interrupted.Wrap(err)
	}
	return a.finish(err)
}

func interruptOnSignal(interrupt context.CancelCauseFunc) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		<-signals
		signal.Stop(signals) // a second one ends the process, and the next command recovers
		interrupt(fault.Interrupted.Errorf("it was interrupted"))
	}()
}

func sentence(text string) string { return strings.TrimSuffix(text, ".") + "." }

// open returns the repo of the work tree that the user is in, or named.
func (a *app) open(ctx context.Context) (r *repo.Repo, err error) {
	if a.repo == nil {
		a.repo, err = maintain.Open(ctx, a.dir, a.notify)
	}
	return a.repo, err
}

// notify tells the user something that is not the command's result.
func (a *app) notify(text string, actions ...next.Action) {
	a.err.Printf("%s\n", sentence(next.ForShell(text, actions...)))
}

// report gives the command's result: as JSON if asked, or else through render.
func (a *app) report(ctx context.Context, value any, render func()) error {
	if a.json {
		return a.printJSON(value)
	}
	a.chooseColour(ctx)
	render()
	return nil
}

func (a *app) chooseColour(ctx context.Context) {
	a.out.Colour = a.out.IsTerminal() && repo.WantsColour(ctx, a.dir)
}

func (a *app) printJSON(value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err == nil {
		a.out.Raw([]byte(terminal.JSON(string(data)) + "\n"))
		a.printed = true
	}
	return err
}

// page sends standard output through the user's pager, until the returned function is called.
func (a *app) page(ctx context.Context) (wait func()) {
	if !a.json && a.out.IsTerminal() {
		if pager := repo.Pager(ctx, a.dir); pager != "" {
			return a.out.Page(pager)
		}
	}
	return func() {}
}
