package supervisor

import (
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"git-dst/flows/repo"
	"git-dst/gitstate/ledger"
)

// Watch signals whenever the ledger may have changed, until stop is called.
func Watch(r *repo.Repo) (changed <-chan struct{}, stop func()) {
	// Closing a watch takes the kernel some 10 ms, which a short command should not pay.
	const delay = 150 * time.Millisecond
	signals, done := make(chan struct{}, 1), make(chan struct{})
	timer := time.AfterFunc(delay, func() {
		watch(r.Ledger.RefPath(ledger.Ref), done, func() {
			select {
			case signals <- struct{}{}:
			default:
			}
		})
	})
	return signals, func() {
		timer.Stop()
		close(done)
	}
}

func watch(file string, done <-chan struct{}, signal func()) {
	var events <-chan fsnotify.Event
	var failures <-chan error
	var ticks <-chan time.Time
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		defer watcher.Close()
		events, failures, err = watcher.Events, watcher.Errors, watcher.Add(filepath.Dir(file))
	}
	if err != nil { // editors can use up the user's watches, and 'halt' must still work
		ticks = time.Tick(time.Second)
	}
	for signal(); ; {
		select {
		case event := <-events:
			if event.Name == file {
				signal()
			}
		case <-failures: //nolint:errcheck // any failure may have cost an event
			signal()
		case <-ticks:
			signal()
		case <-done:
			return
		}
	}
}
