package routing

import (
	"cmp"
	"slices"
	"time"

	"git-dst/routing/money"
)

// recentCases is how many worker cases a summary keeps one by one.
const recentCases = 32

// Summary is all that a decision needs to know about one family. Its size is
// bounded however many cases it has seen. The zero value is an empty record.
//
// It sums only whole numbers, so recording the same cases in any order, or
// merging summaries of them, rebuilds it exactly. Recovery alone is not
// rebuilt; losing it brings the next trial forward.
type Summary struct {
	Family   Family   `json:"family"`
	Totals   Totals   `json:"totals,omitzero"`  // of every worker case there has been
	Recent   []sample `json:"recent,omitempty"` // the newest labelled worker cases, oldest first
	Series   []series `json:"series,omitempty"` // every other labelled case, in order of key
	Setbacks setbacks `json:"setbacks,omitzero"`
	Recovery recovery `json:"recovery,omitzero"`
}

// sample is one labelled case.
type sample struct {
	ID    string        `json:"id"`
	Shape shape         `json:"shape"`
	At    int64         `json:"at"`
	Score int64         `json:"score"` // in percent
	Cost  *money.Amount `json:"cost_micros,omitempty"`
}

func (c Case) sample() (sample, bool) {
	label, ok := c.Label()
	s := sample{ID: c.ID, Shape: c.Card.shape(), At: label.At.Unix()}
	if label.Success {
		s.Score = 100
	}
	if c.Cost != nil {
		s.Cost = new(*c.Cost)
	}
	return s, ok
}

// Record learns from a case of this family. One that was recorded before must
// first be given to Forget. A native agent's case teaches nothing.
func (s *Summary) Record(c Case) {
	s.Family = c.Card.Family()
	if len(c.Verdicts) > 0 {
		s.EndTrial(c.ID)
	}
	one, labelled := c.sample()
	switch {
	case c.Executor == Worker:
		s.Totals.Add(c.Totals())
		s.Setbacks.merge(c.setbacks())
		if labelled {
			s.remember(one)
		}
	case c.Executor == Coordinator && labelled:
		s.add(seriesKey{Executor: Coordinator, Shape: one.Shape}, one.tally())
	}
}

// EndTrial frees the recovery trial that a deliverable holds, if it does.
func (s *Summary) EndTrial(id string) { s.Recovery.end(id) }

// Forget unlearns a case, given as it was last recorded. A pause that it caused stands.
func (s *Summary) Forget(c Case) {
	one, labelled := c.sample()
	if c.Executor == Worker {
		s.Totals.add(c.Totals(), -1)
		if i := slices.IndexFunc(s.Recent, func(r sample) bool { return r.ID == c.ID }); i >= 0 {
			s.Recent = slices.Delete(s.Recent, i, i+1)
			return
		}
	}
	if labelled {
		s.subtract(seriesKey{Executor: c.Executor, Shape: one.Shape}, one.tally())
	}
}

func (s *Summary) remember(one sample) {
	i, _ := slices.BinarySearchFunc(s.Recent, one, func(a, b sample) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.ID, b.ID))
	})
	if s.Recent = slices.Insert(s.Recent, i, one); len(s.Recent) > recentCases {
		oldest := s.Recent[0]
		s.add(seriesKey{Executor: Worker, Shape: oldest.Shape}, oldest.tally())
		s.Recent = slices.Delete(s.Recent, 0, 1)
	}
}

// Imported is a worker's case from outside the project.
type Imported struct {
	Card         Card
	SourceFamily string
	Reliability  float64
	Score        int // in percent
	At           time.Time
}

// Import learns from an outside case of this family.
func (s *Summary) Import(c Imported) {
	s.Family = c.Card.Family()
	one := sample{Shape: c.Card.shape(), At: c.At.Unix(), Score: int64(c.Score)}
	s.add(seriesKey{Worker, one.Shape, c.SourceFamily, c.Reliability}, one.tally())
}

// Merge adds a summary of other cases of the same family.
func (s *Summary) Merge(other Summary) {
	s.Family = cmp.Or(s.Family, other.Family)
	s.Totals.Add(other.Totals)
	s.Setbacks.merge(other.Setbacks)
	for _, one := range other.Recent {
		s.remember(one)
	}
	for _, series := range other.Series {
		for _, t := range series.Tallies {
			s.add(series.seriesKey, t)
		}
	}
}
