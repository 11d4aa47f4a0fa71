package transcript

import (
	"crypto/rand"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"

	"git-dst/flows/repo"
	"git-dst/flows/task"
	"git-dst/isolate/relay"
)

// owedPrefix starts the name of a file for each request that is under way.
const owedPrefix = "owed-"

// Owe records the most that a request can cost, and settled then records what it
// did cost. So one of the two is known after a crash.
func (w *Writer) Owe(most relay.Spend) (settled func(used relay.Spend), err error) {
	name := owedPrefix + rand.Text()
	file := filepath.Join(filepath.Dir(w.file.Name()), name)
	data, _ := json.Marshal(most)       // strings and numbers always encode
	_ = os.WriteFile(file, data, 0o600) // a full disk is no reason to stop the work here
	return func(used relay.Spend) {
		if used.Requests > 0 {
			w.add(Entry{Spend: &used, Settles: name})
		}
		_ = os.Remove(file)
	}, nil
}

// Spent returns what an attempt had spent when its supervisor died. A request
// that was under way counts at its most, since the provider may bill it.
func Spent(r *repo.Repo, id task.ID, name string, n int) (total relay.Spend) {
	entries, _ := NewReader(r, id, name, n).Next() // no transcript, no request
	settled := map[string]bool{}
	for _, entry := range entries {
		if entry.Spend != nil {
			total, settled[entry.Settles] = total.Add(*entry.Spend), true
		}
	}
	dir := os.DirFS(Dir(r, id, name, n))
	owed, _ := fs.Glob(dir, owedPrefix+"*") // the pattern is valid
	for _, file := range owed {
		if settled[file] { // the crash came just before its removal
			continue
		}
		var most relay.Spend
		if data, err := fs.ReadFile(dir, file); err == nil && json.Unmarshal(data, &most) == nil { // a torn one was never sent
			total = total.Add(most)
		}
	}
	return total
}
