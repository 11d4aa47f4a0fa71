package settings

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"git-dst/flows/fault"
)

const maxFileBytes = 64 << 10

// readFile returns a settings file's bytes; one that does not exist is empty.
func readFile(file string) ([]byte, error) {
	f, err := os.Open(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fault.Setup.Errorf("read settings: %w", err)
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFileBytes+1))
	if err != nil {
		return nil, fault.Setup.Errorf("read settings: %w", err)
	}
	return data, nil
}

// Text returns the text of a settings file, however it was saved.
func Text(data []byte) (string, error) {
	if len(data) > maxFileBytes {
		return "", fmt.Errorf("it is larger than %d KiB", maxFileBytes>>10)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(text), err
}

// document is a parsed settings file.
type document struct{ toml.MetaData }

// visitor is called by the TOML decoder, which adds the line to its error.
type visitor func(raw any) error

func (v *visitor) UnmarshalTOML(raw any) error { return (*v)(raw) }

func (d *document) visit(p toml.Primitive, v visitor) error { return d.PrimitiveDecode(p, &v) }

func (d *document) refuse(p toml.Primitive, err error) error {
	return d.visit(p, func(any) error { return err })
}

// each calls f for the entries of the table p, in a fixed order.
func (d *document) each(p toml.Primitive, f func(name string, p toml.Primitive) error) error {
	err := d.visit(p, func(raw any) error {
		if _, ok := raw.(map[string]any); !ok {
			return fmt.Errorf("%v is not a table", raw)
		}
		return nil
	})
	var t table
	if err := errors.Join(err, d.PrimitiveDecode(p, &t)); err != nil {
		return err
	}
	return t.each(f)
}

func (t table) each(f func(name string, p toml.Primitive) error) error {
	for _, name := range slices.Sorted(maps.Keys(t)) {
		if err := f(name, t[name]); err != nil {
			return err
		}
	}
	return nil
}

// walk parses a file and calls f for each top-level entry. Errors name the file and line.
func walk(data []byte, file string, f func(d *document, name string, p toml.Primitive) error) error {
	if len(data) == 0 {
		return nil
	}
	var top table
	var d document
	text, err := Text(data)
	if err == nil {
		d.MetaData, err = toml.Decode(text, &top)
	}
	if err == nil {
		err = top.each(func(name string, p toml.Primitive) error { return f(&d, canonical(name), p) })
	}
	if at, ok := errors.AsType[toml.ParseError](err); ok {
		return fault.Setup.Errorf("%s:%d: %s.\nCorrect that line", file, at.Position.Line, strings.TrimSuffix(at.Message, "."))
	} else if err != nil {
		return fault.Setup.Errorf("%s: %s.\nCorrect that file", file, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return nil
}

// decode applies one of the user's own files.
func (s *Settings) decode(data []byte, file string) error {
	return walk(data, file, func(d *document, name string, p toml.Primitive) error {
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
	})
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
