package sandboxtest

import (
	"os"
	"path/filepath"
	"testing"
)

// skipper notes a skip in place of making one.
type skipper struct {
	testing.TB
	skipped bool
}

func (s *skipper) Skip(...any) { s.skipped = true }

func TestEverySkipIsListed(t *testing.T) {
	list := filepath.Join(t.TempDir(), "skipped")
	t.Setenv("DST_TEST_SKIPPED", list)
	s := &skipper{TB: t}
	if NeedWorkspace(s, "copy"); s.skipped {
		t.Error("a copy needs nothing of the kernel")
	}
	Skip(s, "one")
	Skip(s, "two")
	const want = "skipped TestEverySkipIsListed (one)\nskipped TestEverySkipIsListed (two)\n"
	if got, _ := os.ReadFile(list); string(got) != want || !s.skipped {
		t.Errorf("listed %q", got)
	}
}
