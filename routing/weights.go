package routing

import (
	"math"
	"time"
)

// weights is a summary as it bears on one question at one time.
type weights struct {
	older    weighted   // this project's scores, before the recent ones
	recent   []weighted // oldest first
	recentAt []int64
	sources  []weighted // imported scores, by source family

	workerCost, coordinatorCost weighted
}

// scores sums this project's.
func (w weights) scores() weighted {
	all := w.older
	for _, one := range w.recent {
		all = all.plus(one)
	}
	return all
}

func (t tally) scores(w float64) weighted { return weigh(t.Cases, float64(t.Score)/100, w) }
func (t tally) costs(w float64) weighted  { return weigh(t.Priced, t.Cost.Dollars(), w) }

func (t tally) freshness(cfg Config, now time.Time) float64 {
	age := float64(now.Unix()-t.at()) / day
	if age < 0 || age > cfg.MaxEvidenceAgeDays {
		return 0
	}
	return math.Exp2(-age / cfg.HalfLifeDays)
}

// A relevance says how much a case of some shape counts, for quality and for cost.
type relevance func(shape) (quality, cost float64)

func alike(shape) (quality, cost float64) { return 1, 1 }

// relevance compares costs only within a size, which outweighs every other trait.
func (s shape) relevance(cfg Config) relevance {
	return func(theirs shape) (quality, cost float64) {
		switch similarity := s.similarity(theirs); {
		case similarity < cfg.MinSimilarity:
			return 0, 0
		case s.size() != theirs.size():
			return similarity, 0
		default:
			return similarity, similarity
		}
	}
}

func (s *Summary) weigh(cfg Config, now time.Time, relevant relevance) weights {
	var w weights
	source := ""
	for _, series := range s.Series {
		similar, sameSize := relevant(series.Shape)
		if similar == 0 {
			continue
		}
		var scores, costs weighted
		for _, t := range series.Tallies {
			fresh := t.freshness(cfg, now)
			scores, costs = scores.plus(t.scores(similar*fresh)), costs.plus(t.costs(sameSize*fresh))
		}
		switch {
		case series.Source != "":
			if series.Source != source { // series are in order of source
				source, w.sources = series.Source, append(w.sources, weighted{})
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
		similar, sameSize := relevant(one.Shape)
		if fresh := t.freshness(cfg, now); similar*fresh > 0 {
			w.recent, w.recentAt = append(w.recent, t.scores(similar*fresh)), append(w.recentAt, one.At)
			w.workerCost = w.workerCost.plus(t.costs(sameSize * fresh))
		}
	}
	return w
}
