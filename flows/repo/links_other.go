//go:build !unix

package repo

import "os"

func links(os.FileInfo) int { return 1 }
