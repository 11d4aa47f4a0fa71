package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/settings/syntax"
	"git-dst/flows/settings/tomledit"
)

const maxFileBytes = 64 << 10

// readFile returns a settings file's text; one that does not exist is empty.
func readFile(file string) (string, error) {
	f, err := os.Open(file)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", fault.Setup.Errorf("read settings: %w", err)
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFileBytes+1))
	if err != nil {
		return "", fault.Setup.Errorf("read settings: %w", err)
	}
	text, err := Text(data)
	return text, explain(err, file, text)
}

// Text returns the text of a settings file, however it was saved, if it is within the limits.
func Text(data []byte) (string, error) {
	if len(data) > maxFileBytes {
		return "", fmt.Errorf("it is larger than %d KiB", maxFileBytes>>10)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", err
	}
	text = bytes.TrimLeft(text, "\ufeff") // each tool that saved it may have added a mark
	if err := syntax.CheckDepth(string(text)); err != nil {
		return "", err
	}
	return string(text), nil
}

// explain makes an error in the text of file name that file, and the line if it can.
func explain(err error, file, text string) error {
	if at, ok := errors.AsType[toml.ParseError](err); ok {
		line, hint := at.Position.Line, ""
		if tomledit.Valid(text) {
			line = tomledit.LineOf(text, tomledit.ParseKey(at.LastKey), line)
		} else {
			hint = syntax.Hint(text, line)
		}
		return fault.Setup.Errorf("%s:%d: %s%s", file, line, strings.TrimSuffix(at.Message, "."), hint).Next(next.Do("correct that line"))
	} else if err != nil {
		return fault.Setup.Errorf("%s: %s", file, strings.TrimPrefix(err.Error(), "toml: ")).Next(next.Do("correct that file"))
	}
	return nil
}

// load applies one of the user's own files.
func (s *Settings) load(file string, workTrees []string) error {
	text, err := readFile(file)
	if err != nil {
		return err
	}
	err = walk(text, s.decoder(file))
	s.addRules(s.Withhold, file, workTrees)
	return explain(err, file, text)
}

// decoder applies the entries of one of the user's own files.
func (s *Settings) decoder(file string) entryDecoder {
	return func(d *document, name string, p toml.Primitive) error {
		switch name {
		case "providers":
			return d.each(p, func(name string, p toml.Primitive) error { return s.decodeProvider(d, name, p, file) })
		case "roles":
			return s.decodeRoster(d, s.Roles, name, p, file)
		case "teams":
			return s.decodeTeams(d, p, file)
		case "sandbox":
			return d.each(p, func(name string, p toml.Primitive) error { return s.decodeKey(d, "sandbox."+canonical(name), p, file) })
		}
		return s.decodeKey(d, name, p, file)
	}
}

func (s *Settings) decodeKey(d *document, name string, p toml.Primitive, file string) error {
	if _, err := s.lookup(name); err != nil {
		return d.refuse(p, err)
	}
	return d.visit(p, func(raw any) error {
		if err := s.set(name, raw, file); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
}
