package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func search(ctx context.Context, a args, out *Buffer) error {
	path := cmp.Or(a.Path, ".")
	out.spellOut = true // the model will copy from these lines to edit them
	if err := grep(ctx, out, ".", "--untracked", a.Pattern, path); err != nil {
		return err
	}
	if err := searchUTF16(ctx, out, a.Pattern, path); err != nil {
		return err
	}
	if out.String() == "" {
		fmt.Fprint(out, "No matches.")
	}
	return nil
}

// grep searches path, as seen from dir. To find nothing is no error.
func grep(ctx context.Context, out io.Writer, dir, which, pattern, path string) error {
	err := execute(ctx, 0, out, "git", "-C", dir, "-c", "core.quotePath=false", "grep", which, "--no-color", "-nIP", "-e", pattern, "--", path)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return nil
	}
	return err
}

// searchUTF16 searches copies in UTF-8, since Git takes UTF-16 for binary.
func searchUTF16(ctx context.Context, out io.Writer, pattern, path string) error {
	files := utf16Files(ctx, path)
	if len(files) == 0 {
		return nil
	}
	copies, err := os.MkdirTemp("", "search")
	if err != nil {
		return err
	}
	defer os.RemoveAll(copies)
	for _, f := range files {
		file := filepath.Join(copies, f.path)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(file, []byte(strings.TrimPrefix(f.text, bom)), 0o600); err != nil {
			return err
		}
	}
	return grep(ctx, out, copies, "--no-index", pattern, ".")
}

func utf16Files(ctx context.Context, path string) (files []textFile) {
	marked := exec.CommandContext(ctx, "git", "grep", "--untracked", "-lzP", "-e", `^(\xFF\xFE|\xFE\xFF)`, "--", path)
	marked.Env = append(os.Environ(), "LC_ALL=C") // the pattern is bytes
	names, _ := marked.Output()                   // it fails if there are none
	for name := range strings.SplitSeq(string(names), "\x00") {
		if f, err := load(name); err == nil && f.utf16 != nil {
			files = append(files, f)
		}
	}
	return files
}
