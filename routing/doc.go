// Package routing decides who does a deliverable: a worker or the coordinator.
// It does no I/O and never reads the clock; callers pass in what they know.
//
// Its string types decode from any text, so that a caller can report every bad
// field of a plan at once. Each comes with a list of its valid values.
package routing
