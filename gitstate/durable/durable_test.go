package durable

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAFileIsReplacedWholeAlsoAfterACrash(t *testing.T) {
	file := filepath.Join(t.TempDir(), "ref")
	if err := errors.Join(WriteFile(file, []byte("old")), os.WriteFile(file+".lock", []byte("a crash's draft"), 0o600)); err != nil {
		t.Fatal(err)
	}
	reader, err := os.Open(file)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	if err := WriteFile(file, []byte("new")); err != nil {
		t.Fatal(err)
	}
	seen := make([]byte, 3)
	_, _ = reader.Read(seen) // the comparison shows any failure
	names, _ := filepath.Glob(file + "*")
	if now, _ := os.ReadFile(file); string(now) != "new" || string(seen) != "old" || len(names) != 1 {
		t.Errorf("it holds %q, an earlier reader saw %q, and there are %q", now, seen, names)
	}
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "ref")
	if err := errors.Join(WriteFile(file, []byte("old")), os.Mkdir(file+".lock", 0o700)); err != nil {
		t.Fatal(err)
	}
	err := WriteFile(file, []byte("new"))
	if now, _ := os.ReadFile(file); err == nil || string(now) != "old" {
		t.Errorf("it holds %q after %v", now, err)
	}
}
