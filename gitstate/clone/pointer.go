package clone

import (
	"bytes"
	"fmt"
	"strings"

	"git-dst/gitstate/object"
)

// MostPointerBytes is the size that no LFS pointer exceeds.
const MostPointerBytes = 1024

// Pointer is what Git stores in place of an LFS file.
type Pointer struct {
	Sum  string // the content's SHA-256
	Size int64
}

// ParsePointer reports whether a blob is an LFS pointer, and to what.
func ParsePointer(data []byte) (p Pointer, ok bool) {
	const sumLength = 64
	if len(data) > MostPointerBytes || !bytes.HasPrefix(data, []byte("version https://git-lfs.github.com/spec/v1\n")) {
		return p, false
	}
	_, rest, _ := strings.Cut(string(data), "\noid sha256:")
	_, err := fmt.Sscanf(rest, "%s\nsize %d", &p.Sum, &p.Size)
	return p, err == nil && len(p.Sum) == sumLength && strings.Trim(p.Sum, "0123456789abcdef") == ""
}

// IsPointer reports whether e is a file that holds an LFS pointer.
func (c *Clone) IsPointer(e object.Entry) bool {
	if !e.Mode.IsFile() {
		return false
	}
	data, _ := c.Objects.Read(e.ID) // a missing blob fails whoever needs its content
	_, ok := ParsePointer(data)
	return ok
}
