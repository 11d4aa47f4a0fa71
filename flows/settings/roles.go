package settings

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/BurntSushi/toml"

	"git-dst/flows/fault"
	"git-dst/isolate/provider"
	"git-dst/isolate/worker"
	"git-dst/isolate/worker/tool"
	"git-dst/routing/role"
)

// The values of the setting 'team' that name no team.
const (
	AllRoles = "all"
	NoRoles  = "off"
)

// HasRoles reports whether roles are switched on.
func (s *Settings) HasRoles() bool { return role.Keyword(s.Team) != NoRoles }

// Roster returns the roles on offer: those of the chosen team, or else all.
func (s *Settings) Roster() (role.Roster, error) {
	chosen := role.Keyword(s.Team)
	members, known := s.Teams[chosen]
	switch {
	case chosen == NoRoles:
		return nil, fault.Off.Errorf("roles are off, by %s.\nRun 'git dst config set team %s'", s.Origin("team"), AllRoles)
	case chosen == AllRoles:
		members = s.Roles
	case !known:
		valid := append(slices.Sorted(maps.Keys(s.Teams)), AllRoles, NoRoles)
		return nil, fault.Setup.Errorf("team %q is unknown; %s.\nRun 'git dst config set team NAME'", s.Team, fault.Choices(valid))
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
	r, offered := roster[role.Keyword(name)]
	if !offered && name == role.Planner {
		r, offered = role.Role{Name: name}.Over(s.Roles[name]).Canonical(), true
	}
	if !offered {
		return r, fault.BadInput.Errorf("role %q is not on offer; %s.\nRun 'git dst roles' to see what each does", name, fault.Choices(slices.Sorted(maps.Keys(roster))))
	}
	if err = r.Validate(tool.Names(false)); err == nil && r.Runtime != "" {
		_, err = worker.ParseRuntime(r.Runtime)
	}
	if err == nil && r.Advisor != "" && roster[r.Advisor].Kind != role.Advisory {
		err = fmt.Errorf("its advisor %q is not an advisory role on offer", r.Advisor)
	}
	if err != nil {
		return r, fault.Setup.Errorf("role %s: %w.\nCorrect it with 'git dst config set roles.%[1]s.KEY VALUE'", r.Name, err)
	}
	return r, nil
}

// EffortOf returns the effort of r in work for which a plan chose planned, or nothing.
// A flag counts as typed, since r's model may have levels that the default one lacks.
// A saved effort overrules the plan, but not the role.
func (s *Settings) EffortOf(r role.Role, planned provider.Effort) string {
	switch typed := role.Keyword(s.flags["effort"]); {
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
		if name = role.Keyword(name); !role.ValidName(name) {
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
		if name = role.Keyword(name); !role.ValidName(name) || name == AllRoles || name == NoRoles {
			return d.refuse(p, fmt.Errorf("team %q needs a short name of letters, digits, _ and -, other than %s and %s", name, AllRoles, NoRoles))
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
