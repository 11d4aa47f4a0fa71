package land

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"git-dst/gitstate/durable"
	"git-dst/gitstate/object"
)

// ErrChanged means that a file was saved between planning and landing.
var ErrChanged = errors.New("changed while the result was being prepared")

// ErrDamaged means that a journal could not be completed, and was dropped.
var ErrDamaged = errors.New("its journal is damaged")

// Journal is a landing that has been decided. Until it is finished, any later
// process can find it and repeat its steps. It is in gob, which keeps odd file names whole.
type Journal struct {
	Files   []journalFile
	Head    object.ID // HEAD's tree beforehand, if commits will follow
	Payload []byte    // the caller's, for recording the landing after a crash
}

type journalFile struct {
	Path          string
	Before, After string // fingerprints
}

func (s Site) journalPath() string { return filepath.Join(s.Dir, "journal") }
func (s Site) stagingDir() string  { return filepath.Join(s.Dir, "staging") }

// Begin stages p's files and saves j with them. From then on the landing will
// happen, in this process or the next. The caller holds the lock.
func (s Site) Begin(ctx context.Context, p *Plan, j *Journal) error {
	// An index that could not follow the commit would undo it in the user's next one.
	lock := filepath.Join(s.Project.GitDir, "index.lock")
	if _, err := os.Lstat(lock); err == nil && j.Head != "" {
		return fmt.Errorf("%s exists, so another Git command is running or has crashed", lock)
	}
	if err := s.Clone.Objects.Sync(); err != nil {
		return err
	}
	var err error
	if j.Files, err = s.prepare(ctx, p); err != nil {
		return err
	}
	if err := s.unsparse(ctx, object.Paths(p.changes)); err != nil {
		return err
	}
	return save(s.journalPath(), j)
}

// Written notes that j's files and payload need no repeating, as hooks and the user may now change the files.
func (s Site) Written(j *Journal) error { return save(s.journalPath(), &Journal{Head: j.Head}) }

func save(file string, record any) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(record); err != nil {
		return err
	}
	return durable.WriteFile(file, data.Bytes())
}

// prepare stages p's files, and returns their entries for a journal.
func (s Site) prepare(ctx context.Context, p *Plan) ([]journalFile, error) {
	if err := s.stage(ctx, p); err != nil {
		return nil, err
	}
	files := make([]journalFile, len(p.changes))
	return files, durable.Each(len(files), func(i int) (err error) {
		files[i], err = s.journalEntry(p, p.changes[i])
		return err
	})
}

// journalEntry flushes a staged change, and returns its entry in the journal if it can still be made.
func (s Site) journalEntry(p *Plan, change object.Change) (f journalFile, err error) {
	f.Path = change.Path
	if f.Before, err = s.fingerprintAt(f.Path); err != nil {
		return f, err
	}
	if f.Before != p.before[f.Path] {
		return f, fmt.Errorf("%s %w", f.Path, ErrChanged)
	}
	if f.Before != "" && s.staysOpen(f.Path) {
		return f, fmt.Errorf("another program has %s open for writing, and what it writes next would be lost", f.Path)
	}
	if change.New.Exists() {
		if f.After, err = fingerprint(filepath.Join(s.stagingDir(), f.Path), true); err != nil {
			return f, err
		}
	}
	return f, s.writable(f.Path)
}

// Interrupted reports, without locking, whether there is a journal.
func (s Site) Interrupted() bool {
	_, err := os.Stat(s.journalPath())
	_, commitErr := os.Stat(s.committing().journalPath())
	return err == nil || commitErr == nil
}

// Journal returns the unfinished landing, or nil. The caller holds the lock.
func (s Site) Journal() (*Journal, error) {
	f, err := os.Open(s.journalPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	j := new(Journal)
	damaged := gob.NewDecoder(f).Decode(j) != nil || slices.ContainsFunc(j.Files, func(file journalFile) bool {
		staged, _ := fingerprint(filepath.Join(s.stagingDir(), file.Path), false)
		return file.After != "" && staged != file.After
	})
	if !damaged {
		return j, nil
	}
	// Only the journal knows where to look for a save that the crash left aside.
	if _, err := s.writing(func(w *writer) error {
		return durable.Each(len(j.Files), func(i int) error { return w.settle(j.Files[i]) })
	}); err != nil {
		return nil, err
	}
	return nil, errors.Join(ErrDamaged, os.Remove(s.journalPath()))
}

// Finish brings the index up to any commits that were made, and forgets the journal.
func (s Site) Finish(ctx context.Context, j *Journal) error {
	if j.Head != "" {
		if err := s.followHead(ctx, j.Head); err != nil {
			return err
		}
	}
	return errors.Join(os.Remove(s.journalPath()), os.RemoveAll(s.stagingDir()))
}
