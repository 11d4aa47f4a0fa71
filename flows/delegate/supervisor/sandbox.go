package supervisor

import (
	"git-dst/isolate/sandbox"
	"git-dst/isolate/worker"
)

// SandboxMain must be the program's first call. In a process that is part of a
// sandbox it does that job and exits; otherwise it returns at once.
func SandboxMain() { sandbox.Main(worker.Serve) }
