package gate

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"git-dst/gitstate/object"
	"git-dst/gitstate/project"
)

// snapshot is a work tree at one moment, as its difference from HEAD.
type snapshot struct {
	At    time.Time
	Root  string
	Head  object.ID
	Files map[string]string // the stamp of each that is uncommitted
}

func takeSnapshot(ctx context.Context, p *project.Project) (*snapshot, error) {
	s := &snapshot{At: time.Now(), Root: p.Root, Files: map[string]string{}}
	head, files, err := p.Status(ctx)
	s.Head = head
	for _, file := range files {
		s.Files[file] = stamp(p, file)
	}
	return s, err
}

// stamp changes whenever a file is written, and costs no reading.
func stamp(p *project.Project, file string) string {
	info, err := os.Lstat(filepath.Join(p.Root, file))
	if err != nil {
		return "absent"
	}
	return fmt.Sprint(uint32(info.Mode()), info.Size(), info.ModTime().UnixNano())
}

// untouched reports whether a file was uncommitted then, and has not been written since.
func (s *snapshot) untouched(p *project.Project, file string) bool {
	before, ok := s.Files[file]
	return ok && before == stamp(p, file)
}

// changes lists the files that have been written since s, committed or not.
func (s *snapshot) changes(ctx context.Context, p *project.Project) ([]string, error) {
	head, files, err := p.Status(ctx)
	if err == nil && head != s.Head && head != "" {
		var committed []string
		committed, err = p.CommittedSince(ctx, s.Head, s.At)
		files = append(files, committed...)
	}
	files = slices.AppendSeq(files, maps.Keys(s.Files))
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return s.untouched(p, file) }), err
}

// readSnapshot returns this work tree as it was at the prompt. There is none from
// Stop to the next prompt. It is apart from the turn, as it may be large.
func (s *session) readSnapshot() (before *snapshot, ok bool) {
	ok = s.notes(snapshotNotes).read(&before) && before.Root == s.repo.Project.Root
	return before, ok
}
