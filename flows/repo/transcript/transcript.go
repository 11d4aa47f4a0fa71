// Package transcript keeps the record of an attempt: a file that grows while it
// runs, and afterwards a commit with that file, the report and the checks' output.
package transcript

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/isolate/relay"
	"git-dst/isolate/worker"
)

// maxBytes is the size beyond which a transcript records only spending.
const maxBytes = 32 << 20

// The kinds of entry that a reader shows.
const (
	Call    = worker.Call
	Output  = worker.Output
	Say     = worker.Say
	Message = worker.Message
	Note    = worker.Note
)

// Entry is one line of a transcript: a worker's event, or a request's cost.
type Entry struct {
	At time.Time `json:"at"`
	worker.Event
	Spend *relay.Spend `json:"spend,omitempty"`
	// Settles names the file of what was owed for the request that Spend is the cost of.
	Settles string `json:"settles,omitempty"`
}

// Writer appends to a running attempt's transcript. It is safe for concurrent use.
type Writer struct {
	mu   sync.Mutex
	file *os.File
	size int
}

// Create starts the transcript in an attempt's directory.
func Create(dir string) (*Writer, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	f, err := os.OpenFile(filepath.Join(dir, Events), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	return &Writer{file: f}, err
}

// Event records what the worker did.
func (w *Writer) Event(e worker.Event) { w.add(Entry{Event: e}) }

// Note records a remark of our own.
func (w *Writer) Note(text string) { w.Event(worker.Event{Kind: worker.Note, Text: text}) }

func (w *Writer) add(e Entry) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.size > maxBytes && e.Spend == nil {
		return
	}
	e.At = time.Now().UTC()
	line, _ := json.Marshal(e)               // strings and numbers always encode
	n, _ := w.file.Write(append(line, '\n')) // a full disk is no reason to stop the work here
	if w.size += n; w.size > maxBytes && e.Spend == nil {
		line, _ = json.Marshal(Entry{At: e.At, Event: worker.Event{Kind: worker.Note, Text: "the transcript is full, and ends here"}})
		_, _ = w.file.Write(append(line, '\n'))
	}
}

// Close ends the transcript.
func (w *Writer) Close() { w.file.Close() }

// Reader reads an attempt's transcript as it grows, and to its end once it is stored.
type Reader struct {
	repo   *repo.Repo
	id     task.ID
	name   string
	n      int
	offset int64
}

// NewReader returns a Reader at the start of a transcript.
func NewReader(r *repo.Repo, id task.ID, name string, n int) *Reader {
	return &Reader{repo: r, id: id, name: name, n: n}
}

// Next returns the entries added since the last call.
func (r *Reader) Next() ([]Entry, error) {
	data, err := r.unread()
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	r.offset += int64(len(data))
	var entries []Entry
	for line := range bytes.Lines(data) {
		var e Entry
		if json.Unmarshal(line, &e) == nil { // a crash can tear a line
			entries = append(entries, e)
		}
	}
	return entries, err
}

func (r *Reader) unread() ([]byte, error) {
	f, err := os.Open(filepath.Join(Dir(r.repo, r.id, r.name, r.n), Events))
	if errors.Is(err, fs.ErrNotExist) {
		data, err := Stored(r.repo, task.Path(r.id, r.name, r.n), Events)
		return data[min(r.offset, int64(len(data))):], err
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.NewSectionReader(f, r.offset, 2*maxBytes))
}
