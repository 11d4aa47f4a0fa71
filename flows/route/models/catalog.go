package models

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"git-dst/flows/settings"
	"git-dst/flows/settings/auth"
	"git-dst/flows/task/plan"
	"git-dst/isolate/provider"
	"git-dst/routing/role"
)

// listTimeout is how long a provider may take to list its models.
const listTimeout = 15 * time.Second

// Catalog is all that a plan can choose from. Its models are the providers' text.
type Catalog struct {
	Provider  string     `json:"provider"` // of a role that names none
	Model     string     `json:"model"`
	Team      string     `json:"team"`
	Teams     []string   `json:"teams"`
	Roles     []Offer    `json:"roles"`
	Providers []Provider `json:"providers"`
}

// Offer is a role, with the provider and model that it would get.
type Offer struct {
	role.Role
	Problem string `json:"problem,omitempty"` // why it cannot run
}

// Provider is what one provider offers now.
type Provider struct {
	Name    string       `json:"name"`
	Models  []role.Model `json:"models,omitempty"`
	Problem string       `json:"problem,omitempty"` // why it lists none
}

// List asks each provider that has its key for its models, which costs nothing.
func List(ctx context.Context, s *settings.Settings) (Catalog, error) {
	roster, err := s.Roster()
	if err != nil {
		return Catalog{}, err
	}
	c := Catalog{Provider: s.Provider, Model: s.Model, Team: s.Team, Teams: slices.Sorted(maps.Keys(s.Teams)), Providers: make([]Provider, len(s.Providers))}
	var asking sync.WaitGroup
	for i, name := range slices.Sorted(maps.Keys(s.Providers)) {
		asking.Go(func() {
			offered, err := modelsOf(ctx, s, name)
			c.Providers[i] = Provider{name, offered, problem(err)}
		})
	}
	asking.Wait()
	for _, name := range slices.Sorted(maps.Keys(roster)) {
		r := roster[name]
		r.Provider, r.Model = cmp.Or(r.Provider, s.Provider), cmp.Or(r.Model, s.Model)
		b, err := For(s, plan.Deliverable{Role: name})
		c.Roles = append(c.Roles, Offer{r, cmp.Or(problem(err), c.lack(r), problem(b.CheckPrice()))})
	}
	return c, nil
}

// problem is the text of err, or "" for nil.
func problem(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

// lack says what r needs and its provider does not offer, if anything.
func (c Catalog) lack(r role.Role) string {
	for _, p := range c.Providers {
		m, err := role.Find(p.Models, r.Model)
		if why := cmp.Or(p.Problem, problem(err), problem(m.CheckEffort(r.Effort))); p.Name == r.Provider && why != "" {
			return p.Name + ": " + why
		}
	}
	return ""
}

func modelsOf(ctx context.Context, s *settings.Settings, name string) ([]role.Model, error) {
	p, err := s.ProviderNamed(name)
	if err != nil {
		return nil, err
	}
	key, err := auth.Key(p)
	if err != nil {
		return nil, err
	}
	return models(ctx, p, key)
}

// models returns p's own list, with the efforts from the settings where it gives none.
func models(ctx context.Context, p provider.Provider, key string) ([]role.Model, error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	listed, err := provider.ListModels(ctx, p, key)
	offered := make([]role.Model, len(listed))
	for i, m := range listed {
		offered[i] = role.Model{ID: m.ID, Efforts: m.Effort.Levels}
		if len(m.Effort.Levels) == 0 {
			offered[i].Efforts = p.Model(m.ID).Efforts
		}
	}
	return offered, err
}
