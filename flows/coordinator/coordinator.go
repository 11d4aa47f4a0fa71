// Package coordinator lists the agents that can coordinate a project: plan its
// tasks, hand them to workers and review the results.
//
// To add one, implement [agent.Coordinator] in a package beside claude and codex,
// list it in [All], and give the contract test its samples. Of the packages below,
// gate answers an agent's hooks, tools implements its MCP tools, and install edits its settings.
package coordinator

import (
	"fmt"
	"os"
	"strings"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/claude"
	"git-dst/flows/coordinator/codex"
	"git-dst/routing"
)

// All lists every coordinator.
func All() []agent.Coordinator { return []agent.Coordinator{claude.Agent{}, codex.Agent{}} }

// everyOne is the name that stands for [All].
const everyOne = "both"

// Parse reads the name of a coordinator, or "both".
func Parse(name string) ([]agent.Coordinator, error) {
	keyword := routing.Keyword(name)
	if keyword == everyOne {
		return All(), nil
	}
	for _, c := range All() {
		if c.Name() == keyword {
			return []agent.Coordinator{c}, nil
		}
	}
	return nil, fmt.Errorf("%q is no coordinator; choose %s", name, Choices())
}

// Choices words the names that [Parse] reads.
func Choices() string {
	var names []string
	for _, c := range All() {
		names = append(names, c.Name())
	}
	return strings.Join(names, ", ") + " or " + everyOne
}

// Session returns the session of the agent whose shell started this process, if one did.
func Session() string {
	for _, c := range All() {
		if session := os.Getenv(c.Traits().SessionVariable); session != "" {
			return session
		}
	}
	return ""
}
