package secret

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var directory = flag.String("directory", "", "a tree of real code for BenchmarkDirectory")

// BenchmarkDirectory lists what is found in real code, for a person to judge:
//
//	go test ./isolate/secret -run - -bench Directory -v -directory ~/src/project
func BenchmarkDirectory(b *testing.B) {
	if *directory == "" {
		b.Skip("no -directory was given")
	}
	var texts []string
	size, matches := 0, 0
	err := filepath.WalkDir(*directory, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		text := string(data)
		if strings.Contains(text, "\x00") {
			return err
		}
		texts, size = append(texts, text), size+len(text)
		for _, m := range Find(text) {
			b.Logf("%s:%d: %s", path, 1+strings.Count(text[:m.Start], "\n"), m.Kind)
			matches++
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	b.Logf("%d text files, %.1f MB, %d matches", len(texts), float64(size)/1e6, matches)
	b.SetBytes(int64(size))
	for b.Loop() {
		for _, text := range texts {
			Find(text)
		}
	}
}
