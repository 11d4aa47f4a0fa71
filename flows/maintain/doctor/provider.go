package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/route/models"
	"git-dst/flows/settings"
	"git-dst/flows/settings/auth"
	"git-dst/flows/task/plan"
	"git-dst/isolate/provider"
)

// AddProvider checks the chosen provider. Unless live, it reads no key and sends nothing.
func (r *Report) AddProvider(ctx context.Context, s *settings.Settings, live bool) {
	b, err := models.For(s, plan.Deliverable{})
	if err != nil {
		r.add(failure("provider", err))
		return
	}
	p := b.Provider
	r.add(Finding{Name: "provider", Status: OK, Detail: fmt.Sprintf("%s on %s, at %s", s.Model, p.Name, p.BaseURL)})
	switch source := auth.Source(p); {
	case source != "":
		r.add(Finding{Name: "key", Status: OK, Detail: "from " + source})
	case p.KeyEnv == "":
		r.add(Finding{Name: "key", Status: OK, Detail: "none is needed"})
	default:
		r.add(found("key", Failure, "there is none", auth.SetAction(p), next.Do("set "+p.KeyEnv)))
	}
	if err := s.CheckEnabled(); err != nil {
		r.add(failure("delegation", err))
	}
	if live && r.Ready {
		r.add(checkService(ctx, p, s.Model))
	}
	// This comes last, so that the service is still asked whether it knows a model that has no price.
	if err := b.CheckPrice(); err != nil {
		r.add(failure("price", err))
	} else if notice, unpriced := b.UnpricedNotice(); unpriced {
		r.add(found("price", Note, notice.Text, notice.Actions...))
	}
}

// checkService lists the provider's models, which proves the key and costs nothing.
func checkService(ctx context.Context, p provider.Provider, model string) Finding {
	key, err := auth.Key(p)
	if err != nil {
		return failure("service", err)
	}
	listed, err := provider.ListModels(ctx, p, key)
	if _, refused := errors.AsType[*provider.StatusError](err); refused {
		return failure("service", err, next.Do("check the key, the account and base_url"))
	} else if err != nil {
		return failure("service", err, next.Do("check the network, and providers."+p.Name+".base_url"))
	}
	names := make([]string, len(listed))
	for i, m := range listed {
		names[i] = m.ID
	}
	if !slices.Contains(names, model) {
		return found("service", Failure, "it does not list "+model, next.ConfigSet.On().Given("model", "NAME").Saying("with one of "+fault.Some(names)))
	}
	return Finding{Name: "service", Status: OK, Detail: "it answers, and lists " + model}
}
