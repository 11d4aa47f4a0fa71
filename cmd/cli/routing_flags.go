package cli

import (
	"flag"

	"git-dst/flows/task"
)

// These flags of verdicts are what routing learns from.

func causeFlag(fs *flag.FlagSet, v *task.Verdict) {
	fs.Func("cause", "the `FAULT` is the worker's, the brief's or the environment's: worker, brief or environment", v.SetCause)
}

func costFlag(fs *flag.FlagSet, v *task.Verdict) {
	fs.Func("cost", "the `USD` that doing it cost, for routing to compare with a worker's", v.SetCost)
}
