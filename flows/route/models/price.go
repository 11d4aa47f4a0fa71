package models

import (
	"fmt"

	"github.com/BurntSushi/toml"
	"mvdan.cc/sh/v3/syntax"

	"git-dst/flows/fault"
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
	otherwise := "To run it at an unknown cost, cap its tokens with 'git dst config set max_tokens N'"
	if b.unpriced.maxTokens > 0 {
		otherwise = "To run it at an unknown cost, leave out --max-cost and --max-task-cost"
	}
	return fault.Setup.Errorf("%s has no price, so a cap in dollars cannot hold; nothing was spent.\n%s\n%s", b.Model, b.priceAdvice(), otherwise)
}

// Unpriced says that only b's tokens are capped, and how to change that. If that is not so, both are "".
func (b Binding) Unpriced() (notice, advice string) {
	if !b.cappedInTokens() {
		return "", ""
	}
	return fmt.Sprintf("%s has no price, so an attempt stops at %d tokens (max_tokens), whatever they cost", b.Model, b.unpriced.maxTokens),
		b.priceAdvice() + "\nThen the caps in dollars hold"
}

func (b Binding) cappedInTokens() bool {
	return b.Limits().Price == nil && b.unpriced.maxTokens > 0 && !b.unpriced.inDollars
}

func (b Binding) priceAdvice() string {
	key, _ := syntax.Quote(toml.Key{"providers", b.Provider.Name, "models", b.Model, "price"}.String(), syntax.LangBash) // TOML has escaped any NUL
	return fmt.Sprintf(`Check the model's name, then give its price in dollars per million tokens, or say that it is free:
  git dst config set %s '{input = USD, cached = USD, output = USD}'
  git dst config set %[1]s '{}'`, key)
}
