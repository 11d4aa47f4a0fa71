package models

import (
	"fmt"

	"github.com/BurntSushi/toml"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/settings"
)

// unpricedRule is what the user has said about a model with no price.
type unpricedRule struct {
	maxTokens int  // the cap that they accept for it; 0 if none
	inDollars bool // this command was given a cap in dollars
}

func unpricedRuleOf(s *settings.Settings) unpricedRule {
	rule := unpricedRule{inDollars: s.Flagged("max_cost", "max_task_cost")}
	if s.AllowUnpriced {
		rule.maxTokens = s.MaxTokens
	}
	return rule
}

// CheckPrice fails if b's model has no price, unless the user has accepted a cap in tokens.
func (b Binding) CheckPrice() error {
	if b.Limits().Price != nil || b.cappedInTokens() {
		return nil
	}
	otherwise := next.ConfigSet.On().Given("max_tokens", "N").Introduced("to run it at an unknown cost,").Saying("to cap its tokens")
	if b.unpriced.maxTokens > 0 {
		otherwise = next.Do("to run it at an unknown cost, leave out --max-cost and --max-task-cost").Also()
	}
	return fault.Setup.Errorf("%s has no price, so a cap in dollars cannot hold; nothing was spent", b.Model).Next(append(b.givePrice(), otherwise)...)
}

// UnpricedNotice says that only b's tokens are capped, and how to change that, if it is so.
func (b Binding) UnpricedNotice() (_ next.Notice, unpriced bool) {
	if !b.cappedInTokens() {
		return next.Notice{}, false
	}
	return next.Notice{
		Text:    fmt.Sprintf("%s has no price, so an attempt stops at %d tokens (max_tokens), whatever they cost", b.Model, b.unpriced.maxTokens),
		Actions: append(b.givePrice(), next.Do("then the caps in dollars hold").Also()),
	}, true
}

func (b Binding) cappedInTokens() bool {
	return b.Limits().Price == nil && b.unpriced.maxTokens > 0 && !b.unpriced.inDollars
}

// givePrice returns the ways to give b's model a price.
func (b Binding) givePrice() []next.Action {
	set := next.ConfigSet.On().Given(toml.Key{"providers", b.Provider.Name, "models", b.Model, "price"}.String())
	return []next.Action{
		set.Given("{input = USD, cached = USD, output = USD}").Introduced("check the model's name, then give its price in dollars per million tokens:"),
		set.Given("{}").Introduced("or say that it is free:"),
	}
}
