package land

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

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

// Lock makes landings in this work tree take turns. Without wait it returns nil if one is under way.
func (s Site) Lock(wait bool) (unlock func(), err error) {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(s.Dir, "lock"))
	if held, err := take(lock, wait); err != nil || !held {
		return nil, err
	}
	if ended, err := s.commitEnded(wait); err != nil || !ended {
		return nil, errors.Join(err, lock.Unlock())
	}
	return func() { _ = lock.Unlock() }, nil
}

// Begin stages p's files and saves j with them. From then on the landing will
// happen, in this process or the next. The caller holds the lock.
func (s Site) Begin(ctx context.Context, p *Plan, j *Journal) error {
	// An index that could not follow the commit would undo it in the user's next one.
	lock := filepath.Join(s.Project.GitDir, "index.lock")
	if _, err := os.Lstat(lock); err == nil && j.Head != "" {
		return fmt.Errorf("%s exists, so another Git command is running or has crashed", lock)
	}
	if err := s.stage(ctx, p); err != nil {
		return err
	}
	for _, change := range p.changes {
		now, err := s.fingerprintAt(change.Path)
		if err != nil {
			return err
		}
		if now != p.before[change.Path] {
			return fmt.Errorf("%s %w", change.Path, ErrChanged)
		}
		f := journalFile{Path: change.Path, Before: now}
		if change.New.Exists() {
			if f.After, err = fingerprint(filepath.Join(s.stagingDir(), change.Path), true); err != nil {
				return err
			}
		}
		if err := s.writable(change.Path); err != nil {
			return err
		}
		j.Files = append(j.Files, f)
	}
	if err := s.unsparse(ctx, object.Paths(p.changes)); err != nil {
		return err
	}
	f, err := os.Create(s.journalPath() + ".draft")
	if err != nil {
		return err
	}
	if err := errors.Join(gob.NewEncoder(f).Encode(j), f.Sync(), f.Close()); err != nil {
		return err
	}
	if err := os.Rename(f.Name(), s.journalPath()); err != nil {
		return err
	}
	dir, err := os.Open(s.Dir)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// stage has the project's Git write the new files, converted, in the staging directory.
func (s Site) stage(ctx context.Context, p *Plan) error {
	if err := os.RemoveAll(s.stagingDir()); err != nil {
		return err
	}
	entries, err := s.absentAttributes(p.merged, object.Paths(p.changes))
	if err != nil {
		return err
	}
	for _, change := range p.changes {
		if change.New.Exists() {
			entries[change.Path] = change.New
		}
	}
	if len(entries) == 0 {
		return nil
	}
	repo, remove, err := s.scratchIndex(ctx, entries)
	if err != nil {
		return err
	}
	defer remove()
	_, err = repo.Borrowing(s.Clone.ObjectDir()).Run(ctx, "checkout-index", "--all", "--prefix="+s.stagingDir()+"/")
	return err
}

// writable fails if a directory's permissions would stop the landing halfway.
func (s Site) writable(name string) error {
	dir := s.Project.Root
	for parent := range object.Parents(name) {
		if info := s.lstat(parent); info != nil && info.IsDir() {
			dir = filepath.Join(s.Project.Root, parent)
		}
	}
	return canWrite(dir)
}

// Interrupted reports, without locking, whether there is a journal.
func (s Site) Interrupted() bool {
	_, err := os.Stat(s.journalPath())
	return err == nil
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
	if damaged {
		return nil, errors.Join(ErrDamaged, os.Remove(s.journalPath()))
	}
	return j, nil
}

// Write puts the journal's files in the work tree. It returns those that it
// spared because someone else has changed them.
func (s Site) Write(j *Journal) (spared []string, err error) {
	root, err := os.OpenRoot(s.Project.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for _, deleting := range []bool{true, false} { // deletions make room
		for _, f := range j.Files {
			if deleting != (f.After == "") {
				continue
			}
			now, err := s.fingerprintAt(f.Path)
			switch {
			case err != nil, now == f.After:
			case now != f.Before:
				spared = append(spared, f.Path)
				_ = root.Remove(draftOf(f.Path)) // a crash may have left one
			case deleting:
				err = root.Remove(f.Path)
			default:
				err = s.replaceFile(root, f.Path)
			}
			if errors.Is(err, errInTheWay) {
				spared = append(spared, f.Path)
			} else if err != nil {
				return spared, fmt.Errorf("write %s: %w", f.Path, err)
			}
		}
	}
	for _, f := range j.Files {
		if f.After == "" {
			s.prune(root, f.Path)
		}
	}
	return spared, nil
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
