package commit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/provenance"
	"git-dst/gitstate/history"
)

// FollowCommand is the hidden command that calls Follow.
const FollowCommand = "follow-push"

// followed is a push, as the hook describes it to its follower.
type followed struct {
	Pusher  history.Caller // without a PID if it could not be found
	Leaving provenance.Leaving
}

// startFollower starts the process that outlives the hook and the push.
func startFollower(dir string, push followed) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, FollowCommand)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_TERMINAL_PROMPT=0")
	detach(cmd)
	// The user then sees a failure, and whoever reads Git's messages to their end waits for the receipts.
	if stderr, err := push.Pusher.Stderr(); err == nil {
		defer stderr.Close()
		cmd.Stderr = stderr
	}
	input, err := cmd.StdinPipe() // not an argument, since an address may hold a password
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(input).Encode(push), input.Close())
}

// Follow waits for the push that input describes to end, and then sends the receipts of the commits that the remote took.
func Follow(ctx context.Context, dir string, input io.Reader) error {
	var push followed
	if err := json.NewDecoder(input).Decode(&push); err != nil {
		return fmt.Errorf("read which push to follow: %w", err)
	}
	if push.Pusher.PID == "" {
		return sendWhenTaken(ctx, dir, push.Leaving)
	}
	for push.Pusher.Running() {
		if err := sleep(ctx, 10*time.Millisecond); err != nil {
			return err
		}
	}
	if _, err := provenance.PushAfter(ctx, dir, push.Leaving); err != nil {
		return fault.WithNext(fmt.Errorf("any commits that were pushed went without their receipts: %w", err), next.Push.On().Saying("to send them"))
	}
	return nil
}

// sendWhenTaken is for a system on which the push cannot be watched. It asks the remote, ever less often, for two minutes.
func sendWhenTaken(ctx context.Context, dir string, l provenance.Leaving) error {
	for pause := time.Second; pause <= 64*time.Second; pause *= 2 {
		if err := sleep(ctx, pause); err != nil {
			return err
		}
		if _, err := provenance.PushAfter(ctx, dir, l); err != nil {
			return err
		}
		if news, err := provenance.HasNews(ctx, dir, l); err != nil || !news {
			return err
		}
	}
	return nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
