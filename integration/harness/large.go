package harness

import (
	"slices"
	"time"
)

// Large makes u's directory the large repository: Go's own source tree, packed as a clone would be.
func (u User) Large() {
	u.T.Helper()
	u.Run("sh", "-ec", `cp -RL "$(go env GOROOT)/src/." . && chmod -R u+w . && git init -q && git add -A && git commit -q -m large && git gc -q`)
}

// Time returns how long a command that must succeed takes. Earlier writes are
// flushed first, so that it pays for none of them.
func (u User) Time(name string, args ...string) time.Duration {
	u.T.Helper()
	u.Run("sync")
	start := time.Now()
	u.Run(name, args...)
	return time.Since(start)
}

// Median returns the middle one of samples.
func Median(samples []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(samples))[len(samples)/2]
}
