package sandbox

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// checkMountPoints refuses a mount whose way leads through a link in a workspace,
// which a worker may have made. Bubblewrap before 0.12 would follow it and create
// the mount point on the host (CVE-2026-87766).
func checkMountPoints(mounts []Mount) error {
	for _, outer := range mounts {
		layers := outer.Layers
		if outer.Kind == Writable {
			layers = []string{outer.Source}
		} else if outer.Kind != Overlay {
			continue
		}
		for _, m := range mounts {
			name, inside := strings.CutPrefix(m.Target, outer.Target+"/")
			for ; inside && name != "."; name = filepath.Dir(name) {
				if isLink(layers, name) {
					return fmt.Errorf("%s cannot be shared with the sandbox, since %s is %w", m.Target, name, ErrLinkInTheWay)
				}
			}
		}
	}
	return nil
}

// isLink reports whether name is a link in the topmost of layers that has it.
func isLink(layers []string, name string) bool {
	for _, layer := range layers {
		if info, err := os.Lstat(filepath.Join(layer, name)); err == nil {
			return info.Mode()&fs.ModeSymlink != 0
		}
	}
	return false
}
