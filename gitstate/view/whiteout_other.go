//go:build !linux

package view

import "errors"

func makeWhiteout(string) error { return errors.ErrUnsupported }
