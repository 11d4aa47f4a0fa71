package clone

import (
	"os"
	"path/filepath"
	"strings"

	"git-dst/gitstate/object"
)

// FormatAt returns the object format of the clone at dir, as Skeleton recorded it.
func FormatAt(dir string) object.Format {
	config, _ := os.ReadFile(filepath.Join(dir, "config")) // a clone that does not exist reads as empty in any format
	for line := range strings.Lines(string(config)) {
		if format, ok := strings.CutPrefix(strings.TrimSpace(line), "objectformat = "); ok {
			return object.Format(format)
		}
	}
	return object.SHA1
}
