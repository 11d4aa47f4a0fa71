//go:build !linux

package land

import (
	"errors"
	"os"
)

func exchangeAtomically(*os.Root, string, string) error { return errors.ErrUnsupported }

func renameIfVacant(*os.Root, string, string) error { return errors.ErrUnsupported }

func hasWriter(string) bool { return false }
