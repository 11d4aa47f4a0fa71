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
	"strconv"
	"strings"
	"sync"
	"time"

	"git-dst/flows/desk"
	"git-dst/flows/task"
	"git-dst/gitstate/ledger"
	"git-dst/gitstate/object"
	"git-dst/isolate/relay"
	"git-dst/isolate/worker"
)

// The files of a log commit.
const (
	Events       = "transcript.jsonl"
	Report       = "report.md"
	Conversation = "conversation.json"
	CheckOutput  = "checks.txt"
	DroppedDir   = "dropped/"
)

// maxBytes is the size beyond which a transcript records only spending.
const maxBytes = 32 << 20

// Entry is one line of a transcript: a worker's event, or a request's cost.
type Entry struct {
	At time.Time `json:"at"`
	worker.Event
	Spend *relay.Spend `json:"spend,omitempty"`
}

// Dir holds what belongs to an attempt while it runs.
func Dir(d *desk.Desk, id task.ID, name string, n int) string {
	return d.Path("attempts", string(id)+"+"+name+"+"+strconv.Itoa(n))
}

// Place names an attempt that has a directory.
type Place struct {
	Task task.ID
	Name string
	N    int
}

// Dirs lists the attempts that have a directory.
func Dirs(d *desk.Desk) (places []Place) {
	entries, _ := os.ReadDir(d.Path("attempts")) // no directory, no attempts
	for _, entry := range entries {
		if parts := strings.Split(entry.Name(), "+"); len(parts) == 3 {
			if n, _ := strconv.Atoi(parts[2]); n > 0 {
				places = append(places, Place{task.ID(parts[0]), parts[1], n})
			}
		}
	}
	return places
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

// Spend records a request's cost, so that it is known even after a crash.
func (w *Writer) Spend(delta relay.Spend) { w.add(Entry{Spend: &delta}) }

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
	desk   *desk.Desk
	id     task.ID
	name   string
	n      int
	offset int64
}

// NewReader returns a Reader at the start of a transcript.
func NewReader(d *desk.Desk, id task.ID, name string, n int) *Reader {
	return &Reader{desk: d, id: id, name: name, n: n}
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
	f, err := os.Open(filepath.Join(Dir(r.desk, r.id, r.name, r.n), Events))
	if errors.Is(err, fs.ErrNotExist) {
		data, err := Stored(r.desk, task.Path(r.id, r.name, r.n), Events)
		return data[min(r.offset, int64(len(data))):], err
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.NewSectionReader(f, r.offset, 2*maxBytes))
}

// Stored returns a file of the log commit of the attempt at path, or nil if it has none.
func Stored(d *desk.Desk, path, file string) ([]byte, error) {
	_, tree, err := tip(d, path)
	if err != nil {
		return nil, err
	}
	return object.NewFinder(d.Clone.Objects, tree).Content(file)
}

func tip(d *desk.Desk, path string) (commit, tree object.ID, err error) {
	if commit, err = d.Ledger.ReadRef(task.LogRefs + path); err == nil {
		tree, err = object.TreeOf(d.Clone.Objects, commit)
	}
	return commit, tree, err
}

// Files are additions to a log commit, already in the clone.
type Files object.Edits

// Add stores data as a file, unless it is empty.
func (f Files) Add(d *desk.Desk, file string, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	id, err := d.Clone.Objects.Write(object.BlobKind, data)
	if err == nil {
		f[file] = object.Entry{Mode: object.Regular, ID: id}
	}
	return err
}

// Save adds f to the log commit of the attempt at path.
func (f Files) Save(d *desk.Desk, tx *ledger.Tx, path string) error {
	if len(f) == 0 {
		return nil
	}
	parent, tree, err := tip(d, path)
	if err != nil {
		return err
	}
	if tree, err = object.Edit(d.Clone.Objects, tree, object.Edits(f)); err != nil {
		return err
	}
	commit, err := object.WriteCommit(d.Clone.Objects, object.Commit{Tree: tree, Parent: parent, Time: time.Now(), Message: "Log of " + path})
	tx.SetRef(task.LogRefs+path, commit)
	return err
}
