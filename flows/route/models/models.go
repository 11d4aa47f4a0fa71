// Package models chooses the provider, model, effort and runtime of a deliverable or a
// consult, from the settings and from its role if it has one. It checks the choice against
// what the provider really offers, and opens the relay that holds every request to it.
// What a role is, without any I/O, is in routing/role.
package models

import (
	"cmp"
	"context"
	"fmt"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/settings"
	"git-dst/flows/settings/auth"
	"git-dst/flows/task/plan"
	"git-dst/isolate/provider"
	"git-dst/isolate/worker"
	"git-dst/routing/role"
)

// Binding ties a role, if there is one, to the provider, model, effort and runtime that it runs on.
type Binding struct {
	Role     role.Role
	Provider provider.Provider
	Model    string
	Effort   provider.Effort
	Runtime  worker.Runtime // none for an advisory role

	key      string // read by Confirm
	unpriced unpricedRule
}

// For returns the binding of a deliverable. It asks the provider nothing.
func For(s *settings.Settings, planned plan.Deliverable) (b Binding, err error) {
	if planned.Role == "" {
		return withoutRole(s, planned.Effort)
	}
	r, err := s.Role(planned.Role)
	if err != nil {
		return b, err
	}
	if planned.Kind.Writes() && !r.MayWrite() {
		return b, fault.BadInput.Errorf("role %s cannot change files, and %s work does", r.Name, planned.Kind).
			Next(next.Do("give it another role, or no scope"))
	}
	r.Model, r.Effort = cmp.Or(planned.Model, r.Model), s.EffortOf(r, planned.Effort)
	return fromSettings(s).bind(s, r)
}

// withoutRole returns the binding of a deliverable that has no role.
func withoutRole(s *settings.Settings, planned provider.Effort) (b Binding, err error) {
	b = fromSettings(s)
	if b.Provider, err = s.ChosenProvider(); err != nil {
		return b, err
	}
	m := b.Limits()
	if b.Effort, err = m.Level(cmp.Or(s.EffortFor(planned), m.DefaultEffort())); err != nil {
		return b, fault.Setup.Errorf("%s on %s: %w", b.Model, b.Provider.Name, err).
			Next(next.Do("give --effort one of those"), next.ConfigSet.On().Given("effort", "LEVEL"))
	}
	return b, nil
}

// fromSettings is what a role gets where it names nothing itself.
func fromSettings(s *settings.Settings) Binding {
	return Binding{Provider: provider.Provider{Name: s.Provider}, Model: s.Model, Runtime: s.Runtime, unpriced: unpricedRuleOf(s)}
}

// Child returns the binding of a role that b calls on. It has no more than b has.
func (b Binding) Child(s *settings.Settings, name string) (Binding, error) {
	r, err := s.Role(name)
	if err == nil {
		r, err = r.Under(b.Role)
	}
	if err != nil {
		return Binding{}, err
	}
	return b.bind(s, r)
}

// bind gives r what it names, and otherwise b's provider, model and runtime. Effort is never inherited.
func (b Binding) bind(s *settings.Settings, r role.Role) (bound Binding, err error) {
	bound = Binding{Role: r, Model: cmp.Or(r.Model, b.Model), Effort: provider.Effort(r.Effort), unpriced: b.unpriced}
	if r.Kind == role.Subagent {
		bound.Runtime = cmp.Or(worker.Runtime(r.Runtime), b.Runtime)
	}
	if bound.Runtime != worker.Builtin && (r.MaxDepth > 1 || r.Advisor != "") {
		return bound, fault.Setup.Errorf("role %s has max_depth or advisor, which the %s runtime cannot use", r.Name, bound.Runtime).
			Next(next.ConfigSet.On().Given("roles."+r.Name+".runtime", string(worker.Builtin)))
	}
	bound.Provider, err = s.ProviderNamed(cmp.Or(r.Provider, b.Provider.Name))
	return bound, err
}

// Advisory reports whether b answers without tools.
func (b Binding) Advisory() bool { return b.Role.Kind == role.Advisory }

// Limits describes b's model, held to the role's max_tokens.
func (b Binding) Limits() provider.Model {
	m := b.Provider.Model(b.Model)
	m.MaxOutput = min(m.MaxOutput, cmp.Or(b.Role.MaxTokens, m.MaxOutput))
	return m
}

// Job returns job as b does it.
func (b Binding) Job(job worker.Job) worker.Job {
	job.Persona, job.Tools = b.Role.Persona, b.Role.Tools
	job.Model, job.Limits, job.Effort, job.Wire = b.Model, b.Limits(), b.Effort, b.Provider.Wire
	return job
}

// Confirm reads the key and, if the role names a provider, model or effort,
// checks them against the provider's own list, which costs nothing.
// It also checks that the caps can hold. Nothing is spent without it.
func (b *Binding) Confirm(ctx context.Context) (err error) {
	limits := b.Limits()
	if b.key, err = auth.Key(b.Provider); err != nil {
		return err
	}
	if r := b.Role; r.Provider != "" || r.Model != "" || r.Effort != "" {
		offered, err := models(ctx, b.Provider, b.key)
		if err != nil {
			return fault.Worker.Errorf("role %s: provider %s: %w", r.Name, b.Provider.Name, err).Next(next.Doctor.On())
		}
		m, err := role.Find(offered, b.Model)
		if err = cmp.Or(err, m.CheckEffort(r.Effort)); err != nil {
			return b.unfit(err)
		}
		limits.Efforts = m.Efforts
	}
	// The relay holds requests to what it finds here.
	b.Provider.Models = map[string]provider.Model{b.Model: limits}
	return b.CheckPrice() // last, since a misspelt model has no price either
}

// unfit explains that b's provider lacks something that the role needs.
func (b Binding) unfit(why error) error {
	set := fmt.Sprintf("set roles.%s.model, roles.%[1]s.effort or providers.%s.efforts", b.Role.Name, b.Provider.Name)
	return fault.Setup.Errorf("role %s cannot run on %s: %w", b.Role.Name, b.Provider.Name, why).Next(next.Roles.On(), next.Do(set).Then())
}

// ConfirmAll confirms each role that some deliverables name.
func ConfirmAll(ctx context.Context, s *settings.Settings, all []plan.Deliverable) error {
	seen := map[[3]string]bool{}
	for _, planned := range all {
		choice := [3]string{planned.Role, planned.Model, string(planned.Effort)}
		if planned.Role == "" || seen[choice] {
			continue
		}
		seen[choice] = true
		b, err := For(s, planned)
		if err != nil {
			return err
		}
		if err := b.Confirm(ctx); err != nil {
			return err
		}
	}
	return nil
}
