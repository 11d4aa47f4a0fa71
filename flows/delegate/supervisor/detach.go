package supervisor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
)

// SuperviseCommand is the hidden command, given a task, a time limit and any names, that calls Supervise.
const SuperviseCommand = "supervise"

// Background returns a command of this program that outlives this process and its terminal.
func Background(r *repo.Repo, args ...string) (*exec.Cmd, error) {
	self, err := os.Executable()
	cmd := exec.Command(self, args...)
	cmd.Dir = r.Project.Root
	ownSession(cmd)
	return cmd, err
}

// Detach is Drive in a background process. It returns once the task is supervised.
func Detach(r *repo.Repo, id task.ID, timeout time.Duration, names ...string) error {
	if t, err := store.Current(r.Ledger, id); err == nil { // so that Await reports only what is to come
		readTold(r, id).save(r, id, told{}.news(t.Deliverables))
	}
	cmd, err := Background(r, append([]string{SuperviseCommand, "--", string(id), timeout.String()}, names...)...)
	if err != nil {
		return err
	}
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	answer, err := io.ReadAll(pipe)
	go func() { _ = cmd.Wait() }() // the ledger has the outcome
	if string(answer) == claimedAnswer {
		return nil
	}
	var why fault.Report
	if json.Unmarshal(answer, &why) != nil {
		why.Problem = cmp.Or(string(answer), "it gave no reason")
	}
	return fault.Internal.Errorf("the background supervisor did not start: %w", cmp.Or(err, errors.New(why.Problem))).
		Next(append(why.Actions, next.Resume.On(string(id)).Then())...)
}

// claimedAnswer is what Supervise answers once it has taken over. If it cannot, it answers with a [fault.Report].
const claimedAnswer = "supervised"

// Supervise is the background half of Detach, which waits for answer to be closed.
func Supervise(ctx context.Context, r *repo.Repo, id task.ID, o Options, answer io.WriteCloser) error {
	var once sync.Once
	say := func(text string) {
		once.Do(func() {
			fmt.Fprint(answer, text)
			answer.Close()
		})
	}
	defer say("")
	o.claimed = func() { say(claimedAnswer) }
	_, err := Drive(ctx, r, id, o)
	if err != nil {
		why, _ := json.Marshal(fault.ReportOf(err)) // it holds only text and flags
		say(string(why))
	}
	return err
}

// Continue starts in the background whatever a verdict has unblocked in t, and reports whether there was any.
func Continue(r *repo.Repo, t *task.Task) (bool, error) {
	if !t.Runnable() {
		return false, nil
	}
	if err := r.CheckOwns(t); err != nil { // its baselines must come from its own HEAD
		return false, fault.WithNext(fmt.Errorf("more of %s can now start, but %w", t.ID, err), append(slices.Clip(fault.ActionsOf(err)), next.Resume.On(string(t.ID)).Then())...)
	}
	return true, Detach(r, t.ID, 0)
}
