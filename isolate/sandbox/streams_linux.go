package sandbox

import (
	"cmp"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// streams joins a command's reader and writers to pipes that can enter a box.
type streams struct {
	inside  []*os.File // stdin, stdout, stderr
	owned   []*os.File // those of inside that we opened
	stdin   *os.File
	outputs []*os.File
	copying sync.WaitGroup
}

func connect(c Command) (*streams, error) {
	if c.Terminal != nil {
		return &streams{inside: []*os.File{c.Terminal, c.Terminal, c.Terminal}}, nil
	}
	stdin, feed, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s := &streams{stdin: feed, owned: []*os.File{stdin}}
	go func() {
		defer feed.Close()
		if c.Stdin != nil {
			_, _ = io.Copy(feed, c.Stdin) // a command need not read its input
		}
	}()
	stdout, err := s.output(cmp.Or(c.Output, io.Discard))
	stderr := stdout
	if err == nil && c.Errors != nil {
		stderr, err = s.output(c.Errors)
	}
	if err != nil {
		s.handedOver()
		s.finish()
		return nil, err
	}
	s.inside = []*os.File{stdin, stdout, stderr}
	return s, nil
}

// output returns a pipe whose contents reach w until finish is called.
func (s *streams) output(w io.Writer) (*os.File, error) {
	r, inside, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.outputs, s.owned = append(s.outputs, r), append(s.owned, inside)
	s.copying.Go(func() {
		if _, err := io.Copy(w, r); !os.IsTimeout(err) {
			r.Close()
			return
		}
		_ = r.SetReadDeadline(time.Time{})
		_, _ = io.CopyN(w, r, unread(r))
		// A background process may still hold the pipe, and would die if we closed it.
		go func() {
			defer r.Close()
			_, _ = io.Copy(io.Discard, r)
		}()
	})
	return inside, nil
}

func unread(pipe *os.File) int64 {
	var n int
	if conn, err := pipe.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { n, _ = unix.IoctlGetInt(int(fd), unix.TIOCINQ) })
	}
	return int64(n)
}

// handedOver drops our copies of the ends that are now in the box.
func (s *streams) handedOver() { closeAll(s.owned) }

// finish delivers what the command has written, and no more.
func (s *streams) finish() {
	for _, r := range s.outputs {
		_ = r.SetReadDeadline(time.Now()) // fails only if the pipe has already ended
	}
	s.copying.Wait()
	if s.stdin != nil {
		s.stdin.Close()
	}
}
