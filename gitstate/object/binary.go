package object

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"

	"git-dst/gitstate/git"
)

// binaryStore is a Store backed by the git binary. One process, started on the
// first read, serves all reads.
type binaryStore struct {
	repo git.Repo

	mu      sync.Mutex
	reader  *exec.Cmd
	ask     io.WriteCloser
	answers *bufio.Reader
}

// Through returns the Store of any repository that Git can open.
func Through(repo git.Repo) Store { return &binaryStore{repo: repo} }

func (s *binaryStore) Read(id ID) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.start(); err != nil {
		return nil, err
	}
	data, err := s.read(id)
	if err != nil {
		s.stop() // the stream may be out of step
		return nil, fmt.Errorf("read object %s: %w", id, err)
	}
	return data, nil
}

func (s *binaryStore) read(id ID) ([]byte, error) {
	if _, err := fmt.Fprintln(s.ask, id); err != nil {
		return nil, err
	}
	header, err := s.answers.ReadString('\n')
	if err != nil {
		return nil, err
	}
	size, err := strconv.Atoi(strings.TrimSpace(header))
	if err != nil {
		return nil, ErrMissing
	}
	data := make([]byte, size+1)
	_, err = io.ReadFull(s.answers, data)
	return data[:size], err
}

func (s *binaryStore) start() error {
	if s.reader != nil {
		return nil
	}
	cmd := s.repo.Command(context.Background(), "cat-file", "--batch=%(objectsize)")
	ask, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	answers, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	s.reader, s.ask, s.answers = cmd, ask, bufio.NewReader(answers)
	return nil
}

func (s *binaryStore) stop() {
	if s.reader != nil {
		s.ask.Close()
		_, _ = io.Copy(io.Discard, s.answers)
		_ = s.reader.Wait() // a failure has already shown as a failed read
		s.reader = nil
	}
}

func (s *binaryStore) Write(kind Kind, data []byte) (ID, error) {
	out, err := s.repo.Config("core.fsync=loose-object").Feed(context.Background(), bytes.NewReader(data),
		"hash-object", "-w", "--literally", "--no-filters", "-t", string(kind), "--stdin")
	return ID(bytes.TrimSpace(out)), err
}

// Sync has nothing to do: Git syncs each object as it writes it.
func (s *binaryStore) Sync() error { return nil }

func (s *binaryStore) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stop()
	return nil
}
