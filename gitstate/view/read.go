package view

import (
	"io/fs"
	"os"
	"path/filepath"

	"git-dst/gitstate/object"
)

// Stat describes one of the view's ordinary files.
func (v *View) Stat(path string) (fs.FileInfo, error) {
	_, info, err := v.locate(path)
	return info, err
}

// ReadFile returns one of the view's ordinary files.
func (v *View) ReadFile(path string) ([]byte, error) {
	file, _, err := v.locate(path)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(file)
}

// locate looks through the layers as the overlay does, but follows no link.
func (v *View) locate(path string) (string, fs.FileInfo, error) {
	absent := &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	if !filepath.IsLocal(path) {
		return "", nil, absent
	}
	for _, layer := range v.Layers {
		for start := range object.Parents(path + "/") {
			file := filepath.Join(layer, start)
			info, err := os.Lstat(file)
			if err != nil {
				break // try the layer beneath
			}
			if start == path && info.Mode().IsRegular() {
				return file, info, nil
			}
			if start == path || !info.IsDir() {
				return "", nil, absent
			}
		}
	}
	return "", nil, absent
}
