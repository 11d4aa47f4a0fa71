package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"git-dst/flows/delegate/consult"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/route/models"
	"git-dst/flows/status"
	"git-dst/flows/team"
)

// The tools that are listed only while roles are on.
const (
	catalogTool = "agent_role_catalog"
	roleTool    = "agent_role_run"
)

// roleTools returns the tools for roles. A consult is a form of the second, which saves the coordinator a schema.
func (s Server) roleTools(ctx context.Context) []*sdk.Tool {
	if r, err := repo.Open(ctx, s.Dir); err == nil { // otherwise a call says what is wrong
		defer r.Close()
		if current, err := r.Settings(ctx, nil); err == nil && !current.HasRoles() {
			return nil
		}
	}
	const text, list = `{"type":"string"}`, `{"type":"array","items":{"type":"string"}}`
	return []*sdk.Tool{{
		Name:        catalogTool,
		Description: "List roles, and live models and efforts.",
		InputSchema: json.RawMessage(`{"type":"object"}`),
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true},
	}, {
		Name:        roleTool,
		Description: "Give a role a task; an advisory one (brain) sees only your text. When stuck, give blocker instead, to consult brain: twice at most.",
		InputSchema: json.RawMessage(fmt.Sprintf(`{"type":"object","properties":{"role":%s,"task":%[1]s,"scope":%s,"checks":%[2]s,"blocker":%s}}`, text, list, consult.Schema)),
	}}
}

func (c *call) catalog(ctx context.Context) error {
	const mostModels = 40
	s, err := c.Repo.Settings(ctx, nil)
	if err != nil {
		return err
	}
	catalog, err := models.List(ctx, s)
	if err != nil {
		return err
	}
	c.say("Default: %q on %q. Team: %q.\nRoles:", catalog.Model, catalog.Provider, catalog.Team)
	for _, r := range catalog.Roles {
		c.say("- %s (%s): %q on %s, %s effort. %s", r.Name, r.Traits(), r.Model, r.Provider, cmp.Or(r.Effort, "default"), r.Description)
		if r.Problem != "" {
			c.say("  cannot run: %q", r.Problem)
		}
	}
	for _, p := range catalog.Providers {
		if p.Problem != "" {
			c.say("Provider %s: %q", p.Name, p.Problem)
		} else {
			c.say("Provider %s, %d models: %.200q", p.Name, len(p.Models), p.Models[:min(len(p.Models), mostModels)])
		}
	}
	return nil
}

func (c *call) runRole(ctx context.Context) error {
	in, err := decode[struct {
		team.Question
		Blocker *consult.Blocker
	}](c.arguments)
	switch {
	case err != nil:
		return err
	case in.Blocker != nil && len(in.Text)+len(in.Scope)+len(in.Checks) > 0, in.Blocker == nil && in.Text == "":
		return fault.BadInput.Errorf("give either task or blocker")
	case in.Blocker != nil:
		return c.consult(ctx, in.Role, *in.Blocker)
	}
	in.Session = c.Session
	t, err := team.Ask(ctx, c.Repo, in.Question)
	if err == nil {
		t, err = c.Wait(ctx, string(t.ID))
	}
	if err != nil {
		return err
	}
	answered, err := team.Answered(c.Repo, t)
	if err != nil {
		return fault.WithNext(err, append(fault.ActionsOf(err), next.Wait.On(string(t.ID)).Then())...)
	} else if !answered {
		return c.report(ctx, t, time.Time{})
	}
	a := t.Deliverables[0].Last()
	c.say("task %s, closed: %q on %s, %s effort, %s", t.ID, a.Model, a.Provider, cmp.Or(a.Effort, "default"), status.Spend{Spend: a.Spend})
	return c.results(ctx, t, t.Deliverables)
}

func (c *call) consult(ctx context.Context, advisor string, b consult.Blocker) error {
	r, err := consult.Ask(ctx, c.Repo, nil, advisor, b)
	if err != nil {
		return err
	}
	c.say("%s: blocker %s. %s", r.Status, r.Blocker, r.Message)
	if r.Spend.Requests > 0 {
		c.say("%q on %s, %s effort, %s", r.Model, r.Provider, r.Effort, status.Spend{Spend: r.Spend})
	}
	if r.Advice != "" {
		c.say("The advice, as the model wrote it:\n> %s", strings.ReplaceAll(strings.TrimSpace(r.Advice), "\n", "\n> "))
	}
	return nil
}
