package tool

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"git-dst/isolate/secret"
)

const (
	maxFile = 16 << 20
	maxLine = 2000 // characters; longer lines are generated, not written
	bom     = "\uFEFF"
)

// load returns the contents of a text file.
func load(path string) (textFile, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return textFile{}, err
	case !info.Mode().IsRegular():
		return textFile{}, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > maxFile:
		return textFile{}, fmt.Errorf("%s has %d bytes, too many for this tool; use search or shell", path, info.Size())
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return textFile{}, err
	}
	f, ok := decode(path, string(data))
	if !ok {
		return textFile{}, fmt.Errorf("%s is a binary file of %d bytes", path, len(data))
	}
	return f, nil
}

// read stops at the limit and says where to go on, since a file with a hole in
// its middle would mislead.
func read(_ context.Context, a args, out *Buffer) error {
	if info, err := os.Stat(a.Path); err == nil && info.IsDir() {
		return list(a.Path, out)
	}
	f, err := load(a.Path)
	if err != nil {
		return err
	}
	first, total := max(a.Offset, 1), countLines(f.text)
	if total == 0 {
		fmt.Fprint(out, "(empty file)")
		return nil
	} else if first > total {
		return fmt.Errorf("%s has only %d lines", a.Path, total)
	}
	const footer = 100
	n, room := 0, out.limit-footer
	if f.unknown {
		note, _ := fmt.Fprintf(out, "[This file is not UTF-8. %s.]\n", byteHelp)
		room -= note
	}
	for line := range strings.Lines(f.text) {
		if n++; n < first {
			continue
		}
		line = numbered(n, line)
		if room -= len(line); n > first && (room < 0 || n-first == a.Limit) {
			fmt.Fprintf(out, "[%d lines in all; go on with offset %d]", total, n)
			break
		}
		fmt.Fprint(out, line)
	}
	return nil
}

func countLines(text string) (n int) {
	for range strings.Lines(text) {
		n++
	}
	return n
}

func numbered(n int, line string) string {
	line = strings.TrimPrefix(strings.TrimRight(line, "\r\n"), bom)
	if short := fmt.Sprintf("%.*s", maxLine, line); len(short) < len(line) {
		line = short + " [… line cut]"
	}
	return fmt.Sprintf("%d\t%s\n", n, showBytes(line))
}

func list(dir string, out *Buffer) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() {
			name += "/"
		}
		fmt.Fprintln(out, name)
	}
	return err
}

func write(_ context.Context, a args, out *Buffer) error {
	if info, err := os.Stat(a.Path); err == nil && !info.Mode().IsRegular() {
		return errors.New(a.Path + " is not a regular file")
	}
	if err := os.MkdirAll(filepath.Dir(a.Path), 0o755); err != nil {
		return err
	}
	f, err := load(a.Path)
	if errors.Is(err, fs.ErrNotExist) {
		f = textFile{path: a.Path}
	} else if err != nil {
		return fmt.Errorf("%w; its encoding could not be kept, so nothing was changed. To replace it with UTF-8, remove it first", err)
	}
	if a.Content, err = f.fromModel(a.Content); err != nil {
		return err
	}
	a.Content = a.key.Restore(a.Content, f.text)
	// A model cannot see line endings or a byte order mark, so it does not mean to change them.
	kept := ""
	if usesCRLF(f.text) {
		a.Content, kept = crlf(a.Content), ", with the CRLF line endings that it had"
	}
	if strings.HasPrefix(f.text, bom) && !strings.HasPrefix(a.Content, bom) {
		a.Content, kept = bom+a.Content, kept+", with its byte order mark"
	}
	if err := f.save(a.Content); err != nil {
		return err
	}
	fmt.Fprintf(out, "Wrote %s%s.", a.Path, kept)
	warnOfPlaceholders(out, a.Content, f.text)
	return nil
}

func warnOfPlaceholders(out *Buffer, written, original string) {
	if secret.GainsPlaceholder(written, original) {
		fmt.Fprintf(out, " It now has a %s… placeholder for a credential that it did not hold. Unless this file is where that came from, remove it, or your result is refused.", secret.PlaceholderPrefix)
	}
}

func usesCRLF(text string) bool { return strings.Count(text, "\r\n")*2 > strings.Count(text, "\n") }

func crlf(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\n", "\r\n")
}
