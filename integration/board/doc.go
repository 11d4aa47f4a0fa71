// Package board tests 'git dst board' as a person uses it: in headless Chromium,
// against the built program, with sandboxed workers and a scripted provider.
package board
