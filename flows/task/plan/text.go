package plan

import (
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
)

// ReadText reads a plan or a brief in the encoding that its byte-order mark names,
// and stops as soon as it passes MaxBytes. Errors call it what.
func ReadText(r io.Reader, what string) (string, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), MaxBytes+1))
	if err != nil {
		return "", fault.BadInput.Wrap(fmt.Errorf("read %s: %w", what, err))
	}
	text := string(data)
	return text, CheckSize(text, what)
}

// CheckSize fails if text, which the user knows as what, is larger than MaxBytes.
func CheckSize(text, what string) error {
	if len(text) > MaxBytes {
		return fault.BadInput.Errorf("%s is larger than %d MiB", what, MaxBytes>>20).Next(next.Do("point to files in the repository instead"))
	}
	return nil
}
