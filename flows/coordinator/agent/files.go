package agent

import (
	"os"
	"path/filepath"
)

// InHome returns the path of name in the user's home, which is relative if they have none.
func InHome(name string) string {
	home, _ := os.UserHomeDir() // the callers that write refuse a relative path
	return filepath.Join(home, name)
}

// Exists reports whether dir has an entry called name, even a link to nothing.
func Exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}
