package land

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"time"
)

// draftOf is where a file's new content is written. It never holds anything of the user's.
func draftOf(name string) string {
	return path.Join(path.Dir(name), fmt.Sprintf(".git-dst-%.8x", sha256.Sum256([]byte(name))))
}

// asideOf is where a whole draft waits to be exchanged with name, and so where the file that it displaced ends up.
func asideOf(name string) string { return draftOf(name) + "-aside" }

// transitOf is where name's file is in the middle of an exchange that is not atomic.
func transitOf(name string) string { return draftOf(name) + "-transit" }

// settle deals with the files that writing f has displaced, in this process or in one that crashed.
// Those that the journal knows are removed. Any other is a save: it gets its name back or, if a later
// save has that, a name beside it.
func (w *writer) settle(f journalFile) error {
	for _, held := range []string{transitOf(f.Path), asideOf(f.Path)} {
		if err := w.release(f, held, held == asideOf(f.Path)); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) release(f journalFile, held string, mayExchange bool) error {
	if !w.Has(held) {
		return nil
	}
	content, err := w.finalFingerprint(held)
	if err != nil {
		return err
	}
	now, err := w.fingerprintAt(f.Path)
	if err != nil {
		return err
	}
	vacant := !w.Has(f.Path)
	switch {
	case content == f.After, content == now, content == f.Before && (!vacant || f.After == ""):
		return w.root.Remove(held)
	case vacant:
		if err := w.move(held, f.Path); !errors.Is(err, fs.ErrExist) {
			return err
		}
	case now == f.After && mayExchange:
		if err := w.exchange(f.Path); err != nil && !lostRace(err) {
			return err
		}
		if err := w.release(f, transitOf(f.Path), false); err != nil {
			return err
		}
		return w.release(f, held, false)
	}
	return w.keep(held, f.Path)
}

// lostRace reports whether a rename failed because someone made or removed a file just before.
func lostRace(err error) bool { return errors.Is(err, fs.ErrExist) || errors.Is(err, fs.ErrNotExist) }

// keep gives the file at from a free name beside name, where the user will find it.
func (w *writer) keep(from, name string) error {
	kept := name + ".saved"
	for n := 2; ; n++ {
		if err := w.move(from, kept); err == nil {
			break
		} else if !errors.Is(err, fs.ErrExist) {
			return err
		}
		kept = fmt.Sprintf("%s.saved-%d", name, n)
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.outcome.Kept = append(w.outcome.Kept, kept)
	return nil
}

// finalFingerprint identifies a displaced file. A program that opened it earlier
// can still write to it, and until that has closed it, it matches no other file.
func (w *writer) finalFingerprint(held string) (string, error) {
	if w.staysOpen(held) {
		return "open for writing", nil
	}
	return fingerprint(filepath.Join(w.Project.Root, held), false)
}

// staysOpen reports whether a program has name open for writing, for longer than a save takes.
func (s Site) staysOpen(name string) bool {
	const longestSave, pause = time.Second, 5 * time.Millisecond
	for start := time.Now(); hasWriter(filepath.Join(s.Project.Root, name)); time.Sleep(pause) {
		if time.Since(start) > longestSave {
			return true
		}
	}
	return false
}
