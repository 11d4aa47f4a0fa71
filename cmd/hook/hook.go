// Package hook is the door for the agents' hook events: one event in, at most one reply out.
package hook

import (
	"context"
	"io"

	"git-dst/cmd/terminal"
	"git-dst/flows/coordinator/gate"
)

// Serve has g answer the event on in.
func Serve(ctx context.Context, g gate.Gate, in io.Reader, out io.Writer) error {
	e, err := g.Read(in)
	reply := g.Answer(ctx, e, err)
	reply.Notice = terminal.Text(reply.Notice)
	return g.Agent.EncodeReply(out, e, reply)
}
