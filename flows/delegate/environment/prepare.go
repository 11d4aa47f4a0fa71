package environment

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/gitstate/lockwait"
	"git-dst/isolate/worker/tool"
	"git-dst/isolate/workspace"
)

// preparedLayers returns the view's layers beneath one with what the prepare
// command writes. The command runs once for each tree and set of dependencies.
func (e *Environment) preparedLayers(ctx context.Context, req Request) ([]string, error) {
	command := e.settings.Prepare
	if command == "" || req.bare {
		return e.view.Layers, nil
	}
	layer := e.view.ExtraDir(fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, command, e.kit.Fingerprint, e.settings.Sandbox, e.repo.Project.Root))))
	layers := append([]string{layer}, e.view.Layers...)
	lock := flock.New(layer + ".lock")
	asked, failure := time.Now(), layer+".failed"
	if err := lockwait.Poll(ctx, lock, 20*time.Millisecond); err != nil {
		return nil, err
	}
	defer func() { _ = lock.Unlock() }()
	if _, err := os.Stat(layer); err == nil {
		return layers, nil
	}
	// If it failed while we waited, it would fail for us too.
	if info, err := os.Stat(failure); err == nil && info.ModTime().After(asked) {
		var failed CommandError
		if data, err := os.ReadFile(failure); err == nil && json.Unmarshal(data, &failed) == nil {
			return nil, failed.withNext()
		}
	}
	bare, err := Open(ctx, e.repo, e.settings, Request{Tree: req.Tree, Known: req.Known, Commands: req.Commands, bare: true})
	if err != nil {
		return nil, err
	}
	defer bare.Close()
	if err := bare.runSetup(ctx, "prepare", command); err != nil {
		if failed, ok := errors.AsType[CommandError](err); ok {
			data, _ := json.Marshal(failed)        // two strings
			_ = os.WriteFile(failure, data, 0o600) // without it, those who wait run the command again
		}
		return nil, err
	}
	bare.Stop()
	draft := layer + ".draft"
	if err := errors.Join(workspace.RemoveAll(draft), bare.workspace.SaveLayer(draft)); err != nil {
		return nil, fmt.Errorf("keep the prepare command's files: %w", err)
	}
	return layers, os.Rename(draft, layer)
}

// runSetup runs the command that a setting names, which must succeed.
func (e *Environment) runSetup(ctx context.Context, setting, command string) error {
	const shownBytes = 4 << 10
	output := tool.NewBuffer(shownBytes)
	run, err := e.runTimed(ctx, command, output)
	if err != nil || run.Passed() {
		return err
	}
	return CommandError{
		Problem: fmt.Sprintf("the %s command '%s' failed: %s", setting, command, cmp.Or(run.Error, fmt.Sprint("status ", run.Exit))),
		Output:  strings.TrimSpace(output.String()),
	}.withNext()
}

// CommandError is the failure of the prepare command, or of the service command.
type CommandError struct{ Problem, Output string }

func (e CommandError) Error() string { return e.Problem + ".\n" + e.Output }

func (e CommandError) withNext() error {
	return fault.Setup.Errorf("%w", e).Next(next.Do("correct it, or the setting"))
}
