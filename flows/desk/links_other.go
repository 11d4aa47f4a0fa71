//go:build !unix

package desk

import "os"

func links(os.FileInfo) int { return 1 }
