package evidence

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-dst/routing"
	"git-dst/routing/money"
)

const (
	alphanumeric  = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	maxIdentifier = 128
	maxClockSkew  = 60 // seconds
)

func identifier(field, id string) error {
	if id == "" || len(id) > maxIdentifier || !strings.Contains(alphanumeric, id[:1]) || strings.Trim(id, alphanumeric+"_.:/-") != "" {
		return fmt.Errorf("%s is %.40q; use a letter or digit, then up to %d of those or _.:/-", field, id, maxIdentifier-1)
	}
	return nil
}

// keyword is a choice, in any letter case.
type keyword string

func (k *keyword) UnmarshalText(text []byte) error {
	*k = routing.Keyword(keyword(text))
	return nil
}

func oneOf[T ~string](field string, value T, valid ...T) error {
	if slices.Contains(valid, value) {
		return nil
	}
	return fmt.Errorf("%s is %.40q; use one of %s", field, value, valid)
}

func observedAt(seconds *float64, now time.Time) (time.Time, error) {
	switch {
	case seconds == nil:
		return time.Time{}, errors.New("observed_at is missing")
	case *seconds < 0 || *seconds > float64(now.Unix()+maxClockSkew):
		return time.Time{}, fmt.Errorf("observed_at is %v; use seconds since 1970, not in the future", *seconds)
	}
	return time.Unix(int64(*seconds), 0), nil
}

func cost(field string, usd float64) error {
	if _, err := money.Cost(usd); err != nil {
		return fmt.Errorf("%s: %w", field, err)
	}
	return nil
}

func defaultCard() routing.Card {
	return routing.Card{Kind: routing.Implementation, Setup: routing.Setup{Runtime: "builtin", Model: "deepseek-flash", Effort: "high"}}
}

// features reads a card over base.
func features(raw json.RawMessage, base routing.Card) (routing.Card, error) {
	if absent(raw) {
		return base, errors.New("features is missing")
	}
	doc := struct {
		routing.Card
		ContextVersion string `json:"context_version"` // in the schema, but no part of our families
	}{Card: base}
	if err := strict(raw, &doc); err != nil {
		return base, fmt.Errorf("features: %w", err)
	}
	c := doc.Card
	c.Features, c.Kind, c.Runtime, c.Effort = c.Canonical(), routing.Keyword(c.Kind), routing.Keyword(c.Runtime), routing.Keyword(c.Effort)
	if problems := c.Problems(); problems != nil {
		return base, errors.New(problems[0])
	}
	if c.Effort == "medium" && strings.HasPrefix(c.Model, "deepseek") { // it has no such level
		c.Effort = "high"
	}
	// An advisory role has no runtime, and some models have no efforts.
	return c, cmp.Or(
		oneOf("features.kind", c.Kind, append(routing.Kinds(), routing.Unknown)...),
		identifier("features.effort", cmp.Or(c.Effort, "none")),
		identifier("features.runtime", cmp.Or(c.Runtime, "none")),
		identifier("features.model", c.Model))
}
