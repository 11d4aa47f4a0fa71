package relay

import (
	"maps"
	"slices"

	"git-dst/isolate/provider"
	"git-dst/routing/money"
)

// maxModels keeps a provider that invents names from filling the ledger.
const maxModels = 8

// Spend is what requests have used.
type Spend struct {
	Usage    provider.Usage `json:"usage"`
	Cost     money.Amount   `json:"cost"`
	Unpriced bool           `json:"unpriced,omitempty"` // Cost leaves out a model without a price
	Requests int            `json:"requests"`
	// Estimated counts the requests that reported no usage and were charged
	// their worst case. With any, Usage and Cost are upper bounds.
	Estimated int      `json:"estimated,omitempty"`
	Models    []string `json:"models,omitempty"` // as the provider named them
	// Unbounded is, by the name that a model is asked for, the most output of one
	// reply that the output limit did not hold. Later requests reserve room for it.
	Unbounded map[string]int64 `json:"unbounded,omitempty"`
}

// Add returns the sum of s and t.
func (s Spend) Add(t Spend) Spend {
	s.Usage = s.Usage.Add(t.Usage)
	s.Cost += t.Cost
	s.Unpriced = s.Unpriced || t.Unpriced
	s.Requests += t.Requests
	s.Estimated += t.Estimated
	for _, name := range t.Models {
		if !slices.Contains(s.Models, name) && len(s.Models) < maxModels {
			s.Models = append(slices.Clip(s.Models), name)
		}
	}
	s.Unbounded = highest(s.Unbounded, t.Unbounded)
	return s
}

// highest returns the higher count for each model, and changes neither map.
func highest(a, b map[string]int64) map[string]int64 {
	if len(b) == 0 {
		return a
	}
	both := maps.Clone(b)
	for model, n := range a {
		both[model] = max(both[model], n)
	}
	return both
}

// spendOf is one request's usage at a price, which is nil if unknown.
func spendOf(u provider.Usage, price *provider.Price) Spend {
	s := Spend{Usage: u, Requests: 1, Unpriced: price == nil}
	if price != nil {
		s.Cost = price.Of(u)
	}
	return s
}
