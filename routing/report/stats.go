// Package report tells what routing has learned, and how well it predicted.
package report

import (
	"cmp"
	"slices"
	"time"

	"git-dst/routing"
)

// Advice is what a family's record comes down to.
type Advice string

// The order is that of the rows.
const (
	Delegate  Advice = "delegate"     // the whole interval is above the bar
	Try       Advice = "try"          // too early to tell
	Paused    Advice = "paused"       // cooling down
	Expensive Advice = "keep:cost"    // vetoed for economics
	Poor      Advice = "keep:quality" // vetoed for quality
)

var adviceOrder = []Advice{Delegate, Try, Paused, Expensive, Poor}

// Row is one family's record, over all of its cases whatever their traits.
type Row struct {
	routing.Family
	routing.Totals
	routing.Estimate
	Advice Advice `json:"advice"`
	// Best marks, among setups advised for the same work, the one whose interval starts highest.
	Best bool `json:"best"`
}

// Stats returns a row for each family. The setups for one sort of work are
// together, the most advisable first.
func Stats(summaries []routing.Summary, cfg routing.Config, now time.Time) []Row {
	rows := make([]Row, 0, len(summaries))
	pools := map[routing.Family]*routing.Summary{}
	for _, s := range summaries {
		if s.Family.IsPool() {
			pools[s.Family] = &s
		}
	}
	for _, s := range summaries {
		if s.Family.IsPool() {
			continue
		}
		row := Row{Family: s.Family, Totals: s.Totals, Estimate: s.Overall(cfg, now), Advice: Try}
		switch _, paused := s.Cooldown(cfg, now); {
		case s.Dear(pools[s.Family.Pool()], cfg, now):
			row.Advice = Expensive
		case row.PoorQuality(cfg):
			row.Advice = Poor
		case paused:
			row.Advice = Paused
		case row.Lower >= cfg.QualityMinSuccessProbability:
			row.Advice = Delegate
		}
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b Row) int {
		return cmp.Or(compareWork(a, b), cmp.Compare(slices.Index(adviceOrder, a.Advice), slices.Index(adviceOrder, b.Advice)),
			cmp.Compare(b.Lower, a.Lower), cmp.Compare(a.Family.String(), b.Family.String()))
	})
	for i := range rows {
		rows[i].Best = rows[i].Advice == Delegate && (i == 0 || compareWork(rows[i-1], rows[i]) != 0)
	}
	return rows
}

func compareWork(a, b Row) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Operation, b.Operation))
}

// Admission is the state of automatic admission.
type Admission struct {
	ActiveCooldowns []routing.Cooldown `json:"active_cooldowns"` // never nil
}

// Status returns the pauses that are active at now, the first to end first.
func Status(summaries []routing.Summary, cfg routing.Config, now time.Time) Admission {
	active := []routing.Cooldown{}
	for _, s := range summaries {
		if pause, ok := s.Cooldown(cfg, now); ok {
			active = append(active, pause)
		}
	}
	slices.SortStableFunc(active, func(a, b routing.Cooldown) int { return a.Until.Compare(b.Until) })
	return Admission{active}
}
