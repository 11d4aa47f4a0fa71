package environment

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
	"git-dst/flows/task"
	"git-dst/isolate/sandbox"
	"git-dst/isolate/worker/tool"
)

// maxCheckOutput is how much of one command's output is kept.
const maxCheckOutput = 256 << 10

// Check runs req's commands on its tree, in a fresh sandbox with no relay. It
// returns their outcome and output; a command that fails is no error.
func Check(ctx context.Context, r *repo.Repo, s *settings.Settings, req Request) (*task.Checks, []byte, error) {
	e, err := Open(ctx, r, s, req)
	if _, ok := errors.AsType[CommandError](err); ok {
		// The tree itself may have broken the prepare command.
		run := task.CheckRun{Command: req.Commands[0], Exit: -1, Error: "the prepare or service command failed"}
		return &task.Checks{Tree: req.Tree, Runs: []task.CheckRun{run}}, []byte(fault.ReportOf(err).Message + "\n"), nil
	} else if err != nil {
		return nil, nil, err
	}
	defer e.Close()
	return e.check(ctx, req)
}

func (e *Environment) check(ctx context.Context, req Request) (*task.Checks, []byte, error) {
	checks := &task.Checks{Tree: req.Tree, Withheld: len(e.view.Withheld)}
	var all bytes.Buffer
	for _, command := range req.Commands {
		output := tool.NewBuffer(maxCheckOutput)
		run, err := e.runTimed(ctx, command, output)
		if err != nil {
			return nil, nil, err
		}
		checks.Runs = append(checks.Runs, run)
		fmt.Fprintf(&all, "$ %s\n%s", command, output)
		if !bytes.HasSuffix(all.Bytes(), []byte("\n")) {
			all.WriteByte('\n')
		}
		if run.Error != "" {
			fmt.Fprintf(&all, "[%s]\n", run.Error)
			break // the sandbox may be gone
		}
		if run.Exit != 0 {
			fmt.Fprintf(&all, "[exit status %d]\n", run.Exit)
		}
	}
	return checks, all.Bytes(), nil
}

// runTimed runs one command within the time limit. Only the end of ctx is an error.
func (e *Environment) runTimed(ctx context.Context, command string, output io.Writer) (task.CheckRun, error) {
	limit := e.settings.CheckTimeout
	limited, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it ran longer than check_timeout, %s", limit))
	defer cancel()
	start := time.Now()
	exit, err := e.box.Run(limited, sandbox.Shell(command, output))
	run := task.CheckRun{Command: command, Exit: exit, Seconds: time.Since(start).Round(time.Millisecond).Seconds()}
	if err != nil {
		run.Error = err.Error()
	}
	return run, context.Cause(ctx)
}
