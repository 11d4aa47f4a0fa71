package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"time"

	"git-dst/flows/coordinator/gate"
	"git-dst/flows/coordinator/tools"
	"git-dst/flows/delegate"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
)

// call is one call of a tool, and its answer so far.
type call struct {
	tools.Agent
	arguments json.RawMessage
	began     time.Time
	text      strings.Builder
}

func (c *call) say(format string, args ...any) { fmt.Fprintf(&c.text, format+"\n", args...) }

func (c *call) notify(text string, actions ...next.Action) {
	c.say("%s", advise(text, actions...))
}

func (c *call) run(ctx context.Context, tool string) error {
	return map[string]func(context.Context) error{
		"plan": c.plan, "review": c.review, "wait": c.wait, "show": c.show, "solo": c.solo,
		catalogTool: c.catalog, roleTool: c.runRole,
	}[tool](ctx)
}

func (c *call) plan(ctx context.Context) error {
	t, err := c.Plan(ctx, c.arguments)
	if err != nil {
		return err
	}
	defer delegate.Tidy(c.Repo)
	return c.report(ctx, t, time.Time{})
}

func (c *call) review(ctx context.Context) error {
	batch, err := decode[tools.Batch](c.arguments)
	if err != nil {
		return err
	}
	t, err := c.Review(ctx, batch)
	if err != nil {
		return err
	}
	return c.report(ctx, t, c.began)
}

func (c *call) wait(ctx context.Context) error {
	in, err := decode[struct{ Task string }](c.arguments)
	if err != nil {
		return err
	}
	t, err := c.Wait(ctx, in.Task)
	if err != nil {
		return err
	}
	return c.report(ctx, t, time.Time{})
}

func (c *call) show(ctx context.Context) error {
	in, err := decode[struct {
		Task, ID string
		Offset   int
	}](c.arguments)
	if err != nil {
		return err
	}
	sel, err := c.Repo.Resolve(in.Task + "/" + path.Base(in.ID))
	if err != nil {
		return err
	}
	if sel.Task.Get(sel.Names[0]).Result() == nil {
		return fault.NotFound.Errorf("%s has no result", sel.Names[0]).Next(next.Wait.On(string(sel.Task.ID)))
	}
	text, err := c.result(ctx, sel)
	if err == nil {
		c.quote(sel.Task, sel.Names[0], text, in.Offset, mostText)
	}
	return err
}

func (c *call) solo(ctx context.Context) error {
	claim, err := decode[gate.Claim](c.arguments)
	if err != nil {
		return err
	}
	answer, err := gate.Solo(ctx, c.Repo, c.Session, claim)
	c.text.WriteString(answer)
	return err
}
