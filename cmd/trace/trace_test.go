package trace

import (
	"io"
	"log"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// start returns what reaches standard error.
func start(t *testing.T, value string) *strings.Builder {
	before := slog.Default()
	t.Cleanup(func() { slog.SetDefault(before) })
	t.Setenv(Variable, value)
	var stderr strings.Builder
	Start(&stderr)
	return &stderr
}

func TestWhatAValueMeans(t *testing.T) {
	const line = `^time=\S+\.\d{6}\S* msg=step pid=\d+\n$`
	for value, want := range map[string]string{
		"": "^$", "0": "^$", "False": "^$",
		"1": line, "2": line, "TRUE": line,
		"trace.log":                             `^git dst: GIT_DST_TRACE is ignored: it must be 1, or the absolute path of a file\.\n$`,
		filepath.Join(t.TempDir(), "no", "dir"): `^git dst: GIT_DST_TRACE is ignored: open .*\n$`,
	} {
		t.Run(value, func(t *testing.T) {
			stderr := start(t, value)
			if slog.Debug("step"); !regexp.MustCompile(want).MatchString(stderr.String()) {
				t.Errorf("got %q, want %s", stderr, want)
			}
		})
	}
}

func TestAFileIsPrivateAndAppendedTo(t *testing.T) {
	file := filepath.Join(t.TempDir(), "trace")
	for range 2 {
		stderr := start(t, file)
		if slog.Debug("step"); stderr.Len() > 0 {
			t.Errorf("standard error got %q", stderr)
		}
	}
	info, err := os.Stat(file)
	if err != nil {
		t.Fatal(err)
	}
	if text, _ := os.ReadFile(file); strings.Count(string(text), "msg=step") != 2 || info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v:\n%s", info.Mode(), text)
	}
}

func TestAValueStaysTextOnOneLine(t *testing.T) {
	stderr := start(t, "1")
	slog.Debug("step", "name", "a\x1b[2J\nb\u202e\u009b\xff")
	if want := ` name="a\x1b[2J\nb\u202e\u009b\xff"` + "\n"; !strings.HasSuffix(stderr.String(), want) {
		t.Errorf("got %q", stderr)
	}
}

func TestLibrariesDoNotLogToTheTrace(t *testing.T) {
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	stderr := start(t, "1")
	if log.Print("a reply's text"); stderr.Len() > 0 {
		t.Errorf("got %q", stderr)
	}
}

func TestItAllocatesNothingWhenOff(t *testing.T) {
	t.Setenv(Variable, "")
	if n := testing.AllocsPerRun(100, func() { Start(io.Discard) }); n > 0 || slog.Default().Enabled(t.Context(), slog.LevelDebug) {
		t.Errorf("%v allocations", n)
	}
}
