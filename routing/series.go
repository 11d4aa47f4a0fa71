package routing

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"git-dst/routing/money"
)

const (
	day         = 24 * 60 * 60
	periodDays  = 28
	horizonDays = 730 // no setting can reach further back
	maxPeriods  = horizonDays/periodDays + 2
)

// series tallies the cases that differ in nothing but their time.
type series struct {
	seriesKey
	Tallies []tally `json:"tallies"` // oldest first
}

type seriesKey struct {
	Executor    Executor `json:"executor"`
	Shape       shape    `json:"shape"`
	Source      string   `json:"source,omitempty"` // the source family; empty for this project
	Reliability float64  `json:"reliability,omitempty"`
}

func (s series) compare(k seriesKey) int {
	return cmp.Or(cmp.Compare(s.Source, k.Source), cmp.Compare(s.Reliability, k.Reliability),
		cmp.Compare(s.Executor, k.Executor), cmp.Compare(s.Shape, k.Shape))
}

// tally sums the cases of one period, which then all have their mean age.
type tally struct {
	Cases  int64
	Times  int64 // Unix seconds
	Score  int64
	Priced int64
	Cost   money.Amount
}

// MarshalText writes five numbers. As an object, decoding them would be most of a decision's cost.
func (t tally) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%d %d %d %d %d", t.Cases, t.Times, t.Score, t.Priced, t.Cost), nil
}

// UnmarshalText reads what MarshalText wrote.
func (t *tally) UnmarshalText(text []byte) (err error) {
	for _, n := range [...]*int64{&t.Cases, &t.Times, &t.Score, &t.Priced, (*int64)(&t.Cost)} {
		var digits []byte
		digits, text, _ = bytes.Cut(text, []byte(" "))
		if *n, err = strconv.ParseInt(string(digits), 10, 64); err != nil {
			return err
		}
	}
	return nil
}

func (s sample) tally() tally {
	t := tally{Cases: 1, Times: s.At, Score: s.Score}
	if s.Cost != nil {
		t.Priced, t.Cost = 1, *s.Cost
	}
	return t
}

func (t tally) at() int64 { return t.Times / max(t.Cases, 1) }

func (t tally) compare(u tally) int {
	return cmp.Compare(t.at()/(periodDays*day), u.at()/(periodDays*day))
}

func (t *tally) add(u tally, sign int64) {
	t.Cases += sign * u.Cases
	t.Times += sign * u.Times
	t.Score += sign * u.Score
	t.Priced += sign * u.Priced
	t.Cost += money.Amount(sign) * u.Cost
}

func (s *Summary) add(key seriesKey, t tally) {
	i, found := slices.BinarySearchFunc(s.Series, key, series.compare)
	if !found {
		s.Series = slices.Insert(s.Series, i, series{seriesKey: key})
	}
	tallies := s.Series[i].Tallies
	if j, found := slices.BinarySearchFunc(tallies, t, tally.compare); found {
		tallies[j].add(t, 1)
	} else {
		tallies = slices.Insert(tallies, j, t)
		s.Series[i].Tallies = tallies[max(0, len(tallies)-maxPeriods):]
	}
}

// subtract undoes add. A period that has passed the horizon is already gone.
func (s *Summary) subtract(key seriesKey, t tally) {
	i, found := slices.BinarySearchFunc(s.Series, key, series.compare)
	if !found {
		return
	}
	tallies := s.Series[i].Tallies
	j, found := slices.BinarySearchFunc(tallies, t, tally.compare)
	if !found {
		return
	}
	switch tallies[j].add(t, -1); {
	case tallies[j].Cases > 0:
	case len(tallies) > 1:
		s.Series[i].Tallies = slices.Delete(tallies, j, j+1)
	default:
		s.Series = slices.Delete(s.Series, i, i+1)
	}
}
