package models

import (
	"git-dst/flows/settings"
	"git-dst/isolate/relay"
)

// Relay returns a relay that holds requests to b's model and effort, paid for as c says. b must be confirmed.
func (b Binding) Relay(c relay.Config) *relay.Relay {
	c.Provider, c.Model, c.Effort, c.Key = b.Provider, b.Model, b.Effort, b.key
	return relay.New(c)
}

// AttemptLimit is the cap on an attempt, with all its children and consults.
func AttemptLimit(s *settings.Settings) relay.Limit {
	return relay.Limit{Cost: s.MaxCost, Tokens: int64(s.MaxTokens)}
}

// TaskLimit is the cap on all of a task's attempts.
func TaskLimit(s *settings.Settings) relay.Limit {
	const tasksWorth = 5 // attempts, where the cap is in tokens
	return relay.Limit{Cost: s.MaxTaskCost, Tokens: tasksWorth * int64(s.MaxTokens)}
}
