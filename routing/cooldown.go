package routing

import (
	"cmp"
	"slices"
	"time"
)

const (
	reworksToPause = 3
	// A pause outlives at most one later rework: two more would start a new one.
	reworksKept = reworksToPause + 1
)

// setbacks are the latest failures, in Unix seconds.
type setbacks struct {
	Rejected int64    `json:"rejected,omitempty"`
	Reworks  []rework `json:"reworks,omitempty"` // newest first, one for each case
}

type rework struct {
	ID string `json:"id"`
	At int64  `json:"at"`
}

func (c Case) setbacks() setbacks {
	var s setbacks
	for _, v := range c.Verdicts {
		switch {
		case !v.failure():
		case v.Outcome == Rejected && s.Rejected == 0:
			s.Rejected = v.At.Unix()
		case v.Outcome == Rework && s.Reworks == nil:
			s.Reworks = []rework{{c.ID, v.At.Unix()}}
		}
	}
	return s
}

func (s *setbacks) merge(other setbacks) {
	s.Rejected = max(s.Rejected, other.Rejected)
	all := slices.Concat(s.Reworks, other.Reworks)
	slices.SortFunc(all, func(a, b rework) int { return cmp.Or(cmp.Compare(b.At, a.At), cmp.Compare(a.ID, b.ID)) })
	all = slices.Compact(all)
	s.Reworks = all[:min(len(all), reworksKept)]
}

// Cooldown is a pause in a family's automatic admission.
type Cooldown struct {
	Family Family    `json:"family"`
	Until  time.Time `json:"until"`
}

// Cooldown returns the pause that is active at now, if any. One starts at a
// rejection, and at the third case reworked within the length of a pause.
func (s *Summary) Cooldown(cfg Config, now time.Time) (Cooldown, bool) {
	length, start := int64(cfg.FailureCooldownSeconds), s.Setbacks.Rejected
	for r := s.Setbacks.Reworks; len(r) >= reworksToPause; r = r[1:] {
		if r[0].At-r[reworksToPause-1].At <= length {
			start = max(start, r[0].At)
		}
	}
	if age := now.Unix() - start; start == 0 || age < 0 || age >= length {
		return Cooldown{}, false
	}
	return Cooldown{s.Family, time.Unix(start+length, 0).UTC()}, true
}
