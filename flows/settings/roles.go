package settings

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/BurntSushi/toml"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/isolate/provider"
	"git-dst/isolate/worker"
	"git-dst/isolate/worker/tool"
	"git-dst/routing"
	"git-dst/routing/role"
)

// The values of the setting 'team' that name no team.
const (
	allRoles = "all"
	noRoles  = "off"
)

// HasRoles reports whether roles are switched on.
func (s *Settings) HasRoles() bool { return s.Team != noRoles }

// Roster returns the roles on offer: those of the chosen team, or else all.
func (s *Settings) Roster() (role.Roster, error) {
	members, known := s.Teams[s.Team]
	switch {
	case s.Team == noRoles:
		return nil, fault.Off.Errorf("roles are off, by %s", s.Origin("team")).Next(next.ConfigSet.On().Given("team", allRoles))
	case s.Team == allRoles:
		members = s.Roles
	case !known:
		valid := append(slices.Sorted(maps.Keys(s.Teams)), allRoles, noRoles)
		return nil, fault.Setup.Errorf("team %q is unknown; %s", s.Team, fault.Choices(valid)).Next(next.ConfigSet.On().Given("team", "NAME"))
	}
	roster := role.Roster{}
	for name, member := range members {
		member.Name = name
		roster[name] = member.Over(s.Roles[name]).Canonical()
	}
	return roster, nil
}

// Role returns a role that is on offer. Every team has the planner.
func (s *Settings) Role(name string) (role.Role, error) {
	roster, err := s.Roster()
	if err != nil {
		return role.Role{}, err
	}
	r, offered := roster[routing.Keyword(name)]
	if !offered && name == role.Planner {
		r, offered = role.Role{Name: name}.Over(s.Roles[name]).Canonical(), true
	}
	if !offered {
		return r, fault.BadInput.Errorf("role %q is not on offer; %s", name, fault.Choices(slices.Sorted(maps.Keys(roster)))).
			Next(next.Roles.On().Saying("to see what each does"))
	}
	if err = validate(r); err == nil && r.Advisor != "" && roster[r.Advisor].Kind != role.Advisory {
		err = fmt.Errorf("its advisor %q is not an advisory role on offer", r.Advisor)
	}
	if err != nil {
		return r, fault.Setup.Errorf("role %s: %w", r.Name, err).Next(next.ConfigSet.On().Given("roles."+r.Name+".KEY", "VALUE").Saying("to correct it"))
	}
	return r, nil
}

func validate(r role.Role) error {
	err := r.Validate(tool.Names(false))
	if err == nil && r.Runtime != "" {
		_, err = worker.ParseRuntime(r.Runtime)
	}
	return err
}

// checkRoles refuses the role of roster that only starts with, or else any, if it can work in no team.
func (s *Settings) checkRoles(roster role.Roster, only toml.Key) error {
	for _, name := range slices.Sorted(maps.Keys(roster)) {
		if len(only) > 0 && name != only[0] {
			continue
		}
		r := roster[name].Over(s.Roles[name]).Canonical()
		err := validate(r)
		if _, known := s.Providers[r.Provider]; err == nil && r.Provider != "" && !known {
			_, err = s.ProviderNamed(r.Provider)
		}
		if err != nil {
			return fmt.Errorf("role %s: %w", name, err)
		}
	}
	return nil
}

// EffortOf returns the effort of r in work for which a plan chose planned, or nothing.
// A flag counts as typed, since r's model may have levels that the default one lacks.
// A saved effort overrules the plan, but not the role.
func (s *Settings) EffortOf(r role.Role, planned provider.Effort) string {
	switch typed := routing.Keyword(s.flags["effort"]); {
	case typed != "" && typed != Auto:
		return typed
	case planned != "":
		return string(s.EffortFor(planned))
	}
	return r.Effort
}

// decodeRoster applies a table of roles, field by field.
func (s *Settings) decodeRoster(d *document, roster role.Roster, key string, p toml.Primitive, file string) error {
	return d.each(p, func(name string, p toml.Primitive) error {
		if name = routing.Keyword(name); !role.ValidName(name) {
			return d.refuse(p, fmt.Errorf("role %q needs a short name of letters, digits, _ and -, starting with a letter", name))
		}
		r := roster[name]
		err := s.overlay(d, reflect.ValueOf(&r).Elem(), key+"."+name, p, file)
		roster[name] = r
		return err
	})
}

func (s *Settings) decodeTeams(d *document, p toml.Primitive, file string) error {
	return d.each(p, func(name string, p toml.Primitive) error {
		if name = routing.Keyword(name); !role.ValidName(name) || name == allRoles || name == noRoles {
			return d.refuse(p, fmt.Errorf("team %q needs a short name of letters, digits, _ and -, other than %s and %s", name, allRoles, noRoles))
		}
		if s.Teams[name] == nil {
			s.Teams[name] = role.Roster{}
		}
		return s.decodeRoster(d, s.Teams[name], "teams."+name, p, file)
	})
}

// roleEntries lists what the user has set of roles and teams. 'git dst roles' shows the rest.
func (s *Settings) roleEntries() []Entry {
	entries := slices.Concat(s.tableEntries("roles", s.Roles), s.tableEntries("teams", s.Teams))
	return slices.DeleteFunc(entries, func(e Entry) bool { return s.origins[e.Key] == "" })
}
