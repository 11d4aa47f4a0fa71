// Package faults tests git-dst when things go wrong: it is killed, its disk
// fails, and its workers and providers misbehave.
package faults
