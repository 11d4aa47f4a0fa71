//go:build !unix

package land

import "os"

func canWrite(string) error { return nil }

func lockForChildren(*os.File) error { return nil }
