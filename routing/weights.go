package routing

import (
	"math"
	"time"
)

// weights is a summary as it bears on one question at one time.
type weights struct {
	older    evidence   // this project's scores, before the recent ones
	recent   []evidence // oldest first
	recentAt []int64
	sources  []evidence // imported scores, by source family

	workerCost, coordinatorCost evidence
}

func (t tally) scores(w float64) evidence { return weigh(t.Cases, float64(t.Score)/100, w) }
func (t tally) costs(w float64) evidence  { return weigh(t.Priced, t.Cost.USD(), w) }

func (t tally) freshness(cfg Config, now time.Time) float64 {
	age := float64(now.Unix()-t.at()) / day
	if age < 0 || age > cfg.MaxEvidenceAgeDays {
		return 0
	}
	return math.Exp2(-age / cfg.HalfLifeDays)
}

func (s *Summary) weigh(cfg Config, now time.Time, similarity func(shape) float64) weights {
	var w weights
	source := ""
	for _, series := range s.Series {
		similar := similarity(series.Shape)
		if similar == 0 {
			continue
		}
		var scores, costs evidence
		for _, t := range series.Tallies {
			weight := similar * t.freshness(cfg, now)
			scores, costs = scores.plus(t.scores(weight)), costs.plus(t.costs(weight))
		}
		switch {
		case series.Source != "":
			if series.Source != source { // series are in order of source
				source, w.sources = series.Source, append(w.sources, evidence{})
			}
			last := &w.sources[len(w.sources)-1]
			*last = last.plus(scores.scaled(scores.weight * series.Reliability))
		case series.Executor == Coordinator:
			w.coordinatorCost = w.coordinatorCost.plus(costs)
		default:
			w.older, w.workerCost = w.older.plus(scores), w.workerCost.plus(costs)
		}
	}
	for _, one := range s.Recent {
		t := one.tally()
		if weight := similarity(one.Shape) * t.freshness(cfg, now); weight > 0 {
			w.recent, w.recentAt = append(w.recent, t.scores(weight)), append(w.recentAt, one.At)
			w.workerCost = w.workerCost.plus(t.costs(weight))
		}
	}
	return w
}
