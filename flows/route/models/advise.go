package models

import (
	"cmp"
	"context"

	"git-dst/isolate/provider"
	"git-dst/isolate/relay"
	"git-dst/isolate/worker"
	"git-dst/routing/role"
)

// Advise has job answered without tools, through a relay of its own. b must be confirmed.
func (b Binding) Advise(ctx context.Context, payer relay.Config, job worker.Job, on func(worker.Event)) (worker.Outcome, relay.Spend, error) {
	r := b.Relay(payer)
	outcome, err := worker.Advise(ctx, r, job, on)
	if r.Close(); err != nil {
		err = cmp.Or(context.Cause(ctx), r.Err(), err)
	}
	return outcome, r.Spend(), err
}

// Escalated returns b confirmed, at the effort of a blocker's turn, counted from 0, in place of its own.
func (b Binding) Escalated(ctx context.Context, turn int) (Binding, error) {
	b.Role.Model, b.Role.Effort = b.Model, ""
	if err := b.Confirm(ctx); err != nil {
		return b, err
	}
	levels, err := role.Model{ID: b.Model, Efforts: b.Limits().Efforts}.Escalation()
	if err != nil {
		return b, b.unfit(err)
	}
	b.Effort = provider.Effort(levels[turn])
	return b, nil
}
