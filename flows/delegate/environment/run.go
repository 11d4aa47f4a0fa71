package environment

import (
	"context"
	"io"
	"log"
	"net/http"
	"time"

	"git-dst/isolate/relay"
	"git-dst/isolate/sandbox"
	"git-dst/isolate/toolchain"
	"git-dst/isolate/worker"
)

// Run runs a command at the top of the tree, and returns its exit status.
func (e *Environment) Run(ctx context.Context, command sandbox.Command) (int, error) {
	return e.box.Run(ctx, command)
}

// Probe fails unless the sandbox has the request's worker, the programs that checks start, and dependencies.
func (e *Environment) Probe(ctx context.Context, checks []string, dependencies []toolchain.Dependency) error {
	if _, err := e.worker.Probe(ctx, e.box); err != nil {
		return err
	}
	return toolchain.Probe(ctx, e.box, checks, dependencies)
}

// ServeRelay answers the worker's requests for a model with handler, until the environment stops.
func (e *Environment) ServeRelay(handler http.Handler) {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	listener := e.box.Listener(relay.Port)
	go func() { _ = server.Serve(listener) }()
	e.stopped = append(e.stopped, func() { server.Close() })
}

// RunWorker has the request's worker do a job, and calls on with each of its events.
func (e *Environment) RunWorker(ctx context.Context, job worker.Job, on func(worker.Event)) (worker.Outcome, error) {
	return e.worker.Run(ctx, e.box, job, on)
}

// UsesBuildCache reports whether the project's toolchain has a build cache, which a Checker can warm.
func (e *Environment) UsesBuildCache() bool { return e.kit.Cached }
