package routing

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// changeHazard is the prior probability that the rate changes at any one case.
const changeHazard = 0.01

// evidence sums weighted values: scores from 0 to 1, or costs.
type evidence struct {
	weight   float64
	sum      float64 // of values times weights
	squares  float64 // of weights
	heaviest float64
}

// weigh makes evidence of n values that add up to sum, each with weight w.
func weigh(n int64, sum, w float64) evidence {
	if n == 0 {
		return evidence{}
	}
	return evidence{float64(n) * w, sum * w, float64(n) * w * w, w}
}

func (e evidence) plus(f evidence) evidence {
	return evidence{e.weight + f.weight, e.sum + f.sum, e.squares + f.squares, max(e.heaviest, f.heaviest)}
}

// scaled returns e's weight and sum, with the weight made size.
func (e evidence) scaled(size float64) evidence {
	if e.weight == 0 {
		return evidence{}
	}
	return evidence{weight: size, sum: e.sum / e.weight * size}
}

// effective corrects for unequal weights, whose plain sum understates what is
// known and makes intervals too wide. It counts Kish's effective number of
// cases, each as heavy as the heaviest. Equal weights keep their sum.
func (e evidence) effective() evidence {
	if e.squares == 0 {
		return evidence{}
	}
	return e.scaled(e.heaviest * e.weight * e.weight / e.squares)
}

// posterior returns the Beta parameters of e's scores under a uniform prior.
func (e evidence) posterior() (alpha, beta float64) { return 1 + e.sum, 1 + e.weight - e.sum }

func (e evidence) logLikelihood() float64 { return mathext.Lbeta(e.posterior()) }

// lastChange looks for the recent case from which the rate probably differs
// from all before it, and returns the evidence since. A model's name is an
// alias, and a long record would hide for months that the model has changed.
func lastChange(older evidence, recent []evidence) (since evidence, index int, ok bool) {
	tails := make([]evidence, len(recent)+1)
	for i, one := range slices.Backward(recent) {
		tails[i] = tails[i+1].plus(one)
	}
	steady := older.plus(tails[0]).logLikelihood()
	var odds, best float64
	for i, next := range recent {
		factor := math.Exp(older.logLikelihood() + tails[i].logLikelihood() - steady)
		if odds += changeHazard * factor; factor > best {
			index, best = i, factor
		}
		older = older.plus(next)
	}
	return tails[index], index, odds > 1
}

// interval returns the equal-tailed interval of a Beta distribution.
func interval(alpha, beta, confidence float64) (lower, upper float64) {
	tail := (1 - confidence) / 2
	return mathext.InvRegIncBeta(alpha, beta, tail), mathext.InvRegIncBeta(alpha, beta, 1-tail)
}
