package attempt

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"git-dst/flows/delegate/consult"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/isolate/relay"
	"git-dst/isolate/wire"
	"git-dst/isolate/worker"
)

// The tools that the host runs for a worker whose role allows it.
const (
	delegateTool = "delegate"
	consultTool  = "consult"

	maxRequests = 16 // of one attempt, at all depths
)

// hostTools returns what the role may ask of the host. The worker package lets no other request through.
func (role *roleRun) hostTools(s *settings.Settings) (tools []wire.Function) {
	if role.depth < role.Role.MaxDepth {
		tools = append(tools, wire.Function{
			Name: delegateTool,
			Description: "Give a part of your task to another agent and wait for its report. It starts from your files as they are, " +
				"and knows only what you tell it. Afterwards /tmp, build output and running processes are gone. Roles:\n" + roster(s),
			Parameters: json.RawMessage(`{"type":"object","required":["role","task"],"properties":{"role":{"type":"string"},"task":{"type":"string"}}}`),
		})
	}
	if role.Role.Advisor != "" {
		tools = append(tools, wire.Function{
			Name:        consultTool,
			Description: "When two tries have failed, ask a stronger model, which sees only what you give it. A blocker gets two consults at most.",
			Parameters:  json.RawMessage(consult.Schema),
		})
	}
	return tools
}

// roster describes the roles on offer to a model.
func roster(s *settings.Settings) string {
	roles, _ := s.Roster() // the reader has a role, so there are some
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(roles)) {
		fmt.Fprintf(&text, "- %s (%s) %s\n", name, roles[name].Traits(), roles[name].Description)
	}
	return text.String()
}

// serve answers a request, and returns the job that goes on from it. What the
// request ran into is for the role to deal with; an error means that it cannot go on.
func (m *meteredRun) serve(ctx context.Context, role *roleRun, request worker.Request) (worker.Job, error) {
	var answer string
	var child *roleRun
	var refusal error
	switch m.requests++; {
	case m.requests > maxRequests:
		refusal = fmt.Errorf("this attempt has used all of its %d calls on other agents", maxRequests)
	case request.Tool == consultTool:
		answer, refusal = m.consult(ctx, role, request.Arguments)
	default:
		child, refusal = m.newChild(ctx, role, request.Arguments)
	}
	if child != nil {
		if err := m.handOver(ctx, role, child, func() { answer, refusal = m.runChild(ctx, child) }); err != nil {
			return role.job, cmp.Or(context.Cause(ctx), err)
		}
	}
	return role.job.Answering(request, answer, refusal), context.Cause(ctx)
}

func (m *meteredRun) consult(ctx context.Context, role *roleRun, arguments []byte) (string, error) {
	var blocker consult.Blocker
	if err := json.Unmarshal(arguments, &blocker); err != nil {
		return "", fmt.Errorf("the arguments do not fit the tool's schema: %w", err)
	}
	advisor, err := role.Child(m.settings, role.Role.Advisor)
	if err != nil {
		return "", err
	}
	// The count is the deliverable's, so that neither a child nor a rework starts it again.
	client := consult.Client{Repo: m.repo, Name: string(m.task.ID) + "+" + m.deliverable.Name, Advisor: advisor, Payer: m.payer(advisor, new(relay.Spend))}
	r, err := client.Ask(ctx, blocker)
	if r.Spend.Requests > 0 {
		m.progress.children = append(m.progress.children, task.Child{Role: advisor.Role.Name, Depth: role.depth + 1, Provider: r.Provider, Model: r.Model, Effort: r.Effort, Spend: r.Spend})
	}
	return strings.TrimSpace(fmt.Sprintf("%s: %s\n\n%s", r.Status, r.Message, r.Advice)), err
}

// newChild returns the child that parent asks for, with parent's scope and no more than its access.
func (m *meteredRun) newChild(ctx context.Context, parent *roleRun, arguments []byte) (*roleRun, error) {
	var wanted struct{ Role, Task string }
	if err := json.Unmarshal(arguments, &wanted); err != nil || strings.TrimSpace(wanted.Task) == "" {
		return nil, errors.New("give a role and a task, both as text")
	}
	b, err := parent.Child(m.settings, wanted.Role)
	if err != nil {
		return nil, err
	}
	job := worker.Job{Brief: wanted.Task, Scope: parent.job.Scope, ReadOnly: parent.job.ReadOnly || !b.Role.MayWrite()}
	child, err := newRoleRun(m.settings, b, job, parent.depth+1)
	if err == nil {
		child.known = parent.known
		err = child.Confirm(ctx)
	}
	if err != nil {
		return nil, err
	}
	return child, nil
}

func (m *meteredRun) runChild(ctx context.Context, child *roleRun) (string, error) {
	m.log.Note(fmt.Sprintf("%s takes over, at depth %d", child.Role.Name, child.depth))
	outcome, err := m.perform(ctx, child)
	m.log.Note(child.Role.Name + " has ended")
	m.progress.children = append(m.progress.children, task.Child{
		Role: child.Role.Name, Depth: child.depth, Provider: child.Provider.Name, Model: child.Model, Effort: child.Effort, Spend: child.spend,
	})
	return outcome.Report, err
}
