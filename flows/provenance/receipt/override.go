package receipt

// The refusals that an accepter can override, as a receipt names them.
const (
	OverrideStale      = "stale"
	OverrideUnfinished = "unfinished"
	OverrideChecks     = "failed-checks"
	OverrideReview     = "review"
	OverrideConflicts  = "conflicts"
	OverrideScope      = "out-of-scope"
	OverrideFile       = "allow " // and its path
)
