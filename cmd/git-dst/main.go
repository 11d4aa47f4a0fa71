// Command git-dst is 'git dst': it hands bounded coding tasks to cheap models in
// a sandbox, and gives back checked, priced commits.
package main

import (
	"os"

	"git-dst/cmd/cli"
	"git-dst/flows/run"
)

func main() {
	run.SandboxMain()
	os.Exit(cli.Main(os.Args[1:]))
}
