package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"
	"strconv"
	"time"

	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
)

// The timeline lists closings in order, a line each, in pages of a fixed size:
// adding one, or reading the newest, costs the same however many there are.
const (
	TimelineDir = "timeline"

	timelineCount = TimelineDir + "/count"
	timelinePage  = 64
)

func pagePath(page int) string { return fmt.Sprintf("%s/%06d.jsonl", TimelineDir, page) }

// Closing is a line of the timeline. A task that is reopened keeps its line,
// and gets another when it closes again.
type Closing struct {
	N       int           `json:"n"` // from 1
	ID      task.ID       `json:"id"`
	At      time.Time     `json:"at"`
	Title   string        `json:"title"` // its start, if it is long
	Charges []task.Charge `json:"charges,omitempty"`
}

// parseCount takes what reading the count file gave.
func parseCount(data []byte, err error) (int, error) {
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	n, err := strconv.Atoi(string(bytes.TrimSpace(data)))
	if err != nil {
		return 0, ledger.Damaged(timelineCount, err)
	}
	return n, nil
}

func recordClosing(tx *ledger.Tx, t *task.Task) error {
	n, err := parseCount(tx.Latest(timelineCount))
	if err != nil {
		return err
	}
	page, err := tx.Latest(pagePath(n / timelinePage))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	line, err := json.Marshal(Closing{n + 1, t.ID, t.Closed, fmt.Sprintf("%.200s", t.Title), t.Charges()})
	tx.Put(pagePath(n/timelinePage), slices.Concat(page, line, []byte("\n")))
	tx.Put(timelineCount, fmt.Appendln(nil, n+1))
	return err
}

// Timeline yields the closings, newest first: all, or with a positive before
// those with a lower number. It ends at the first error.
func Timeline(s *ledger.Snapshot, before int) iter.Seq2[Closing, error] {
	return func(yield func(Closing, error) bool) {
		n, err := parseCount(s.Get(timelineCount))
		if before > 0 {
			n = min(n, before-1)
		}
		for page := (n+timelinePage-1)/timelinePage - 1; page >= 0 && err == nil; page-- {
			var all []Closing
			all, err = readPage(s, pagePath(page))
			for _, c := range slices.Backward(all) {
				if c.N <= n && !yield(c, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(Closing{}, err)
		}
	}
}

func readPage(s *ledger.Snapshot, path string) (all []Closing, err error) {
	data, err := s.Get(path)
	for line := range bytes.Lines(data) {
		var c Closing
		if err := json.Unmarshal(line, &c); err != nil {
			return nil, ledger.Damaged(path, err)
		}
		all = append(all, c)
	}
	return all, err
}
