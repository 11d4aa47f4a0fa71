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
// String types decode from any text, so that a caller can report every bad
// field of a plan at once. Each comes with a list of its valid values.
package routing
