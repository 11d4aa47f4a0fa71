// Package provider describes a model service: its address, models, prices and
// refusals. Package wire has the protocols in which it is asked for a reply.
package provider

import (
	"cmp"
	"fmt"
	"net/url"
)

// The two names that servers give to the output limit of Chat Completions.
const (
	MaxTokens           = "max_tokens"
	MaxCompletionTokens = "max_completion_tokens"
)

// WireName names one of the protocols that package wire describes.
type WireName string

// What is assumed of a model that no setting describes.
const (
	assumedContext   = 65_536
	assumedMaxOutput = 16_384
)

// Provider is a model service, as a [providers.NAME] table describes it.
type Provider struct {
	Name           string   `toml:"-"`
	BaseURL        string   `toml:"base_url"`         // Chat Completions and Responses
	AnthropicURL   string   `toml:"anthropic_url"`    // empty: it cannot serve Claude Code
	Wire           WireName `toml:"wire"`             // the built-in worker's; empty: Chat Completions
	KeyEnv         string   `toml:"key_env"`          // empty: keyless
	Concurrency    int      `toml:"concurrency"`      // requests at once; 0: no limit
	MaxTokensField string   `toml:"max_tokens_field"` // empty: MaxTokens

	// These apply to each model that does not state its own.
	Price     *Price   `toml:"price"`
	Context   int      `toml:"context"`
	MaxOutput int      `toml:"max_output"`
	Efforts   []string `toml:"efforts"`

	Models map[string]Model `toml:"models"`
}

// Model is what one model costs and can take.
type Model struct {
	Price     *Price   `toml:"price"`    // nil: unknown
	OffPeak   *OffPeak `toml:"off_peak"` // nil: one price at all hours
	Context   int      `toml:"context"`
	MaxOutput int      `toml:"max_output"`
	Efforts   []string `toml:"efforts"` // empty: unknown

	WantsReasoning bool `toml:"-"` // it refuses a past reply without reasoning_content
}

// Model describes the named model, listed or not. Its Context and MaxOutput
// are never zero.
func (p Provider) Model(name string) Model {
	m := p.Models[name]
	m.Price = cmp.Or(m.Price, p.Price)
	if m.Efforts == nil {
		m.Efforts = p.Efforts
	}
	m.Context = cmp.Or(m.Context, p.Context, assumedContext)
	m.MaxOutput = cmp.Or(m.MaxOutput, p.MaxOutput, min(assumedMaxOutput, max(m.Context/4, 1)))
	return m
}

// Validate reports the first setting of p that cannot work. It does not know the wires; wire.ValidateProvider does.
func (p Provider) Validate() error {
	switch {
	case !isHTTP(p.BaseURL):
		return fmt.Errorf("providers.%s.base_url must be a URL such as \"http://127.0.0.1:8080/v1\"", p.Name)
	case p.AnthropicURL != "" && !isHTTP(p.AnthropicURL):
		return fmt.Errorf("providers.%s.anthropic_url must be a URL such as \"https://api.deepseek.com/anthropic\"", p.Name)
	case p.MaxTokensField != "" && p.MaxTokensField != MaxTokens && p.MaxTokensField != MaxCompletionTokens:
		return fmt.Errorf("providers.%s.max_tokens_field must be %q or %q", p.Name, MaxTokens, MaxCompletionTokens)
	case p.Concurrency < 0 || !p.Model("").valid():
		return fmt.Errorf("providers.%s: price, context, max_output and concurrency must be numbers from 0 up", p.Name)
	}
	for name := range p.Models {
		if !p.Model(name).valid() {
			return fmt.Errorf("providers.%s.models.%s: price, context and max_output must be numbers from 0 up, and off_peak.factor above 0 and at most 1", p.Name, name)
		}
	}
	return nil
}

func (m Model) valid() bool {
	return m.Context > 0 && m.MaxOutput > 0 &&
		(m.Price == nil || m.Price.valid()) &&
		(m.OffPeak == nil || m.OffPeak.Factor > 0 && m.OffPeak.Factor <= 1)
}

// isHTTP also refuses credentials and queries, which would end up in messages.
func isHTTP(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") &&
		u.Host != "" && u.User == nil && u.RawQuery == "" && u.Fragment == ""
}
