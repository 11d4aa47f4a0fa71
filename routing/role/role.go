// Package role decides what a role is and which model and effort it gets. It
// never replaces one with another: what cannot be had is an error. Package
// flows/route/models applies it to the user's settings and providers.
package role

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-dst/routing"
)

// Kind says how a role is run.
type Kind string

// The kinds.
const (
	Advisory Kind = "advisory" // one request, with no tools
	Subagent Kind = "subagent" // a worker in a sandbox
)

// ReadOnly is the one access that a role can ask for, since it can only narrow.
const ReadOnly = "read-only"

// deepest is the largest MaxDepth.
const deepest = 4

// Role is a [roles.NAME] table.
type Role struct {
	Name        string   `toml:"-"           json:"name"`
	Kind        Kind     `toml:"kind"        json:"kind"`
	Description string   `toml:"description" json:"description,omitempty"`
	Provider    string   `toml:"provider"    json:"provider,omitempty"` // empty: the caller's
	Model       string   `toml:"model"       json:"model,omitempty"`    // empty: the caller's
	Effort      string   `toml:"effort"      json:"effort,omitempty"`   // empty: the model's default
	Persona     string   `toml:"persona"     json:"persona,omitempty"`
	MaxTokens   int      `toml:"max_tokens"  json:"max_tokens,omitempty"` // of one reply
	Tools       []string `toml:"tools"       json:"tools,omitempty"`      // empty: all
	Access      string   `toml:"access"      json:"access,omitempty"`
	Runtime     string   `toml:"runtime"     json:"runtime,omitempty"`
	MaxDepth    int      `toml:"max_depth"   json:"max_depth,omitempty"` // a deliverable's worker is at depth 1
	Advisor     string   `toml:"advisor"     json:"advisor,omitempty"`   // the role that it may consult
}

// MayWrite reports whether r leaves a worker the access that the user gave.
func (r Role) MayWrite() bool { return r.Kind == Subagent && r.Access != ReadOnly }

// Over returns r, with what it leaves out taken from base.
func (r Role) Over(base Role) Role {
	if len(r.Tools) == 0 {
		r.Tools = base.Tools
	}
	return Role{
		Name: cmp.Or(r.Name, base.Name), Kind: cmp.Or(r.Kind, base.Kind), Description: cmp.Or(r.Description, base.Description),
		Provider: cmp.Or(r.Provider, base.Provider), Model: cmp.Or(r.Model, base.Model), Effort: cmp.Or(r.Effort, base.Effort),
		Persona: cmp.Or(r.Persona, base.Persona), MaxTokens: cmp.Or(r.MaxTokens, base.MaxTokens), Tools: r.Tools,
		Access: cmp.Or(r.Access, base.Access), Runtime: cmp.Or(r.Runtime, base.Runtime),
		MaxDepth: cmp.Or(r.MaxDepth, base.MaxDepth), Advisor: cmp.Or(r.Advisor, base.Advisor),
	}
}

// Canonical forgives letter case and stray spaces in r's keywords, and fills in its kind.
func (r Role) Canonical() Role {
	r.Kind, r.Tools = cmp.Or(routing.Keyword(r.Kind), Subagent), slices.Clone(r.Tools)
	for _, word := range []*string{&r.Provider, &r.Effort, &r.Access, &r.Runtime, &r.Advisor} {
		*word = routing.Keyword(*word)
	}
	for i, name := range r.Tools {
		r.Tools[i] = routing.Keyword(name)
	}
	return r
}

// ValidName reports whether name can be a role's or a team's.
func ValidName(name string) bool {
	return name != "" && len(name) <= 40 && 'a' <= name[0] && name[0] <= 'z' && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_-") == ""
}

// Validate reports the first field of r that cannot work, given the tools that exist.
func (r Role) Validate(tools []string) error {
	unknown := slices.IndexFunc(r.Tools, func(name string) bool { return !slices.Contains(tools, name) })
	switch {
	case r.Kind != Advisory && r.Kind != Subagent:
		return fmt.Errorf("kind %q is unknown; use %s or %s", r.Kind, Advisory, Subagent)
	case r.Kind == Advisory && (len(r.Tools) > 0 || r.Runtime != "" || r.MaxDepth != 0 || r.Advisor != ""):
		return errors.New("an advisory role has no tools, runtime, max_depth or advisor")
	case r.Access != "" && r.Access != ReadOnly:
		return fmt.Errorf("access can only be %q, since a role never grants any", ReadOnly)
	case unknown >= 0:
		return fmt.Errorf("tool %q is unknown; use some of %s", r.Tools[unknown], strings.Join(tools, ", "))
	case r.MaxTokens < 0:
		return errors.New("max_tokens must be above 0")
	case r.MaxDepth < 0 || r.MaxDepth > deepest:
		return fmt.Errorf("max_depth must be from 1 to %d", deepest)
	}
	return nil
}

// Under returns r as a child of parent: with no access, tool or depth that parent lacks.
func (r Role) Under(parent Role) (Role, error) {
	if r.Kind == Advisory {
		return r, nil
	}
	r.Access, r.MaxDepth = cmp.Or(parent.Access, r.Access), min(r.MaxDepth, parent.MaxDepth)
	if len(parent.Tools) == 0 {
		return r, nil
	}
	own := r.Tools
	r.Tools = slices.DeleteFunc(slices.Clone(parent.Tools), func(name string) bool { return len(own) > 0 && !slices.Contains(own, name) })
	if len(r.Tools) == 0 {
		return r, fmt.Errorf("%s has none of the tools of %s", r.Name, parent.Name)
	}
	return r, nil
}

// Traits says in a few words what r can do.
func (r Role) Traits() string {
	traits := []string{string(r.Kind)}
	if r.Kind == Subagent && r.Access != "" {
		traits = append(traits, r.Access)
	}
	if len(r.Tools) > 0 {
		traits = append(traits, "only "+strings.Join(r.Tools, "+"))
	}
	if r.MaxDepth > 1 {
		traits = append(traits, fmt.Sprint("depth ", r.MaxDepth))
	}
	if r.Advisor != "" {
		traits = append(traits, "consults "+r.Advisor)
	}
	return strings.Join(traits, ", ")
}
