// Package agents tests the real Codex and Claude Code as coordinators, against a
// scripted model in a private network namespace, and measures what the gate costs them.
package agents
