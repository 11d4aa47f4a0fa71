package review

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"git-dst/gitstate/object"
)

// versions reads each file as it is on disk, and as it is in some trees of the project.
type versions struct {
	root    string
	trees   []*object.Finder
	changed []string // the files that the trees may have and the disk may lack
}

func (v versions) Versions(file string) (texts []string) {
	const largestScript = 1 << 20
	add := func(data []byte, _ error) { // a file that cannot be read is not run either
		if text := string(data); text != "" && len(text) <= largestScript && !strings.Contains(text, "\x00") && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && info.Size() <= largestScript {
		add(os.ReadFile(file))
	}
	if inside, ok := strings.CutPrefix(file, v.root+"/"); ok {
		for _, tree := range v.trees {
			add(tree.Content(inside))
		}
	}
	return texts
}

func (v versions) Glob(pattern string) []string {
	inside, ok := strings.CutPrefix(pattern, v.root+"/")
	if !ok && strings.Contains(pattern, "**") { // it could be the whole disk
		return nil
	} else if !ok {
		files, _ := doublestar.FilepathGlob(pattern) // a bad pattern matches nothing
		return files
	}
	files, _ := doublestar.Glob(os.DirFS(v.root), inside, doublestar.WithNoFollow())
	for _, file := range v.changed {
		if doublestar.MatchUnvalidated(inside, file) {
			files = append(files, file)
		}
	}
	for i, file := range files {
		files[i] = filepath.Join(v.root, file)
	}
	return files
}
