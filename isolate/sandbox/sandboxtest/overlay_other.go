//go:build !linux

package sandboxtest

import "errors"

func tryOverlay() error { return errors.ErrUnsupported }
