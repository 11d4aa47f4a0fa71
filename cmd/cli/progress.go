package cli

import (
	"fmt"
	"sync"
	"time"

	"git-dst/flows/repo"
	"git-dst/flows/status"
	"git-dst/flows/task"
)

const framePeriod = 125 * time.Millisecond

// showProgress keeps a line for each of a task's workers on the terminal, until stop is called.
func (a *app) showProgress(r *repo.Repo, id task.ID) (stop func()) {
	if !a.err.IsTerminal() {
		return func() {}
	}
	done := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		defer a.err.Footer(nil)
		monitor, spinner := status.NewMonitor(r, id), []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
		for frame := 0; ; frame++ {
			select {
			case <-done:
				return
			case <-time.After(framePeriod):
			}
			activities, _ := monitor.Now() // a frame may be skipped
			lines := make([]string, len(activities))
			for i, w := range activities {
				lines[i] = fmt.Sprintf("· %s  %s", w.ID, w.Action)
				if !w.Started.IsZero() {
					lines[i] = fmt.Sprintf("%c %s  step %d  %s  %s  %s",
						spinner[frame%len(spinner)], w.ID, w.Step, seconds(time.Since(w.Started).Seconds()), w.Spend, w.Action)
				}
			}
			a.err.Footer(lines)
		}
	})
	return func() {
		close(done)
		drawing.Wait()
	}
}
