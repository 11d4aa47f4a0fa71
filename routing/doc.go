// Package routing decides who does a deliverable: a worker or the coordinator.
// It does no I/O and never reads the clock; callers pass in what they know.
//
// A caller stores one [Summary] for each [Family] and follows a deliverable
// through four steps, each in one transaction:
//
//	plan     [Derive] the card, call [Summary.Decide], store the [Decision]
//	         and check the whole plan with [Plan.Violations]
//	launch   [Summary.Launch]
//	verdict  append it to the deliverable's [Case], and [Summary.Record] its [Case.Copies]
//	import   [Summary.Merge] what package evidence returns
//
// The files fall into four groups:
//
//	the work      kind, executor, features, card; derive and domain fill in a card
//	the decision  admission, cooldown, recovery, decision, describe; level and profile bind a whole plan
//	the record    case, summary, series, totals, pool
//	the estimate  weights, beta, change, estimate
//
// The packages below are as pure: evidence reads and writes outside cases, report
// sums up the record, experiment keeps the budget, money is the type for dollars, and
// role and blocker serve teams.
// In flows, routingstore stores all this in the ledger and route applies it to a project.
//
// String types decode from any text, so that a caller can report every bad
// field of a plan at once. Each comes with a list of its valid values.
package routing
