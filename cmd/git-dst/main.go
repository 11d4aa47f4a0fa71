// Command git-dst is 'git dst': it hands bounded coding tasks to cheap models in
// a sandbox, and gives back checked, priced commits.
package main

import (
	"os"
	"runtime/debug"

	"git-dst/cmd/cli"
	"git-dst/flows/delegate/supervisor"
)

func main() {
	supervisor.SandboxMain()
	// Most commands end within milliseconds, and need not collect garbage at all.
	debug.SetGCPercent(400)
	os.Exit(cli.Main(os.Args[1:]))
}
