package routing

import "time"

// Estimate is what the record says about giving a deliverable to a worker.
type Estimate struct {
	Acceptance      float64   `json:"acceptance"` // the posterior mean
	Lower           float64   `json:"lower"`
	Upper           float64   `json:"upper"`
	LocalWeight     float64   `json:"local_weight"`
	FamilyWeight    float64   `json:"family_weight"`       // of this project's cases, however dissimilar
	ExternalWeight  float64   `json:"external_weight"`     // after the caps
	ChangedAt       time.Time `json:"changed_at,omitzero"` // if set, acceptance rests on the cases since then
	WorkerCost      MeanCost  `json:"worker_cost,omitzero"`
	CoordinatorCost MeanCost  `json:"coordinator_cost,omitzero"`
}

// MeanCost is the weighted mean cost of a case. With no weight it is unknown.
type MeanCost struct {
	USD    float64 `json:"usd"`
	Weight float64 `json:"weight"`
}

func meanCost(costs weighted) MeanCost {
	return MeanCost{USD: costs.scaled(1).sum, Weight: costs.effective().weight}
}

func (c MeanCost) supported(cfg Config) bool { return reaches(c.Weight, max(1, cfg.MinLocalEvidence)) }

// PoorQuality reports whether a well-supported record puts acceptance too low.
func (e Estimate) PoorQuality(cfg Config) bool {
	return reaches(e.LocalWeight, cfg.MinLocalEvidence) && reaches(e.FamilyWeight+e.ExternalWeight, cfg.QualityMinEvidence) &&
		e.Upper < cfg.QualityMinSuccessProbability
}

// poorEconomics reports whether well-supported costs on both sides show too
// little saving. An unknown cost never does.
func (e Estimate) poorEconomics(cfg Config) bool {
	worker, coordinator := e.WorkerCost, e.CoordinatorCost
	return worker.supported(cfg) && coordinator.supported(cfg) &&
		(coordinator.USD == 0 || 1-worker.USD/coordinator.USD < cfg.MinimumSavingsFraction-1e-9)
}

// reaches lets ten cases from this morning meet a threshold of ten, although
// they have begun to age.
func reaches(weight, threshold float64) bool { return weight >= 0.99*threshold }

// Estimate weighs the family's cases by their age and their similarity to card.
func (s *Summary) Estimate(card Card, cfg Config, now time.Time) Estimate {
	return s.estimate(cfg, now, card.shape().relevance(cfg))
}

// Overall weighs all of the family's cases, by age alone.
func (s *Summary) Overall(cfg Config, now time.Time) Estimate {
	return s.estimate(cfg, now, alike)
}

func (s *Summary) estimate(cfg Config, now time.Time, relevant relevance) Estimate {
	w, family := s.weigh(cfg, now, relevant), s.weigh(cfg, now, alike)
	local := w.scores()
	e := Estimate{LocalWeight: local.effective().weight, FamilyWeight: family.scores().effective().weight, WorkerCost: meanCost(w.workerCost), CoordinatorCost: meanCost(w.coordinatorCost)}
	external := capped(w.sources, cfg)
	if since, at, ok := w.lastChange(); ok {
		local, external, e.ChangedAt = since, weighted{}, time.Unix(at, 0).UTC()
	}
	alpha, beta := local.effective().plus(external).posterior()
	e.Acceptance, e.ExternalWeight = alpha/(alpha+beta), external.weight
	e.Lower, e.Upper = interval(alpha, beta, cfg.Confidence)
	return e
}

// capped sums the source families, scaling down each and then the whole.
func capped(sources []weighted, cfg Config) weighted {
	var all weighted
	for _, source := range sources {
		all = all.plus(source.scaled(min(source.weight, cfg.SourceWeightCap)))
	}
	return all.scaled(min(all.weight, cfg.ExternalWeightCap))
}
