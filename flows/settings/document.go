package settings

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// table is one level of a TOML document, not yet decoded.
type table map[string]toml.Primitive

// document is a parsed settings file.
type document struct{ toml.MetaData }

// visitor is called by the TOML decoder, which adds the line to its error.
type visitor func(raw any) error

func (v *visitor) UnmarshalTOML(raw any) error { return (*v)(raw) }

func (d *document) visit(p toml.Primitive, v visitor) error { return d.PrimitiveDecode(p, &v) }

// refuse returns err, which may be nil, as an error at p.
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
	return d.entries(t, f)
}

// entries calls f for those of t, and returns the mistake that comes first in the file.
func (d *document) entries(t table, f func(name string, p toml.Primitive) error) (first error) {
	for _, name := range slices.Sorted(maps.Keys(t)) {
		if err := f(name, t[name]); err != nil && (first == nil || d.rank(err) < d.rank(first)) {
			first = err
		}
	}
	return first
}

// rank is the place, among the document's keys, of the one that err is about.
func (d *document) rank(err error) int {
	at, _ := errors.AsType[toml.ParseError](err)
	return slices.IndexFunc(d.Keys(), func(key toml.Key) bool { return strings.HasPrefix(key.String()+".", at.LastKey+".") })
}

// entryDecoder applies a top-level entry, whose name is canonical.
type entryDecoder func(d *document, name string, p toml.Primitive) error

// walk parses text and decodes each top-level entry.
func walk(text string, decode entryDecoder) error {
	if text == "" {
		return nil
	}
	var top table
	meta, err := toml.Decode(text, &top)
	if err != nil {
		return err
	}
	d := &document{meta}
	if err := d.checkRepeats(); err != nil {
		return err
	}
	return d.entries(top, func(name string, p toml.Primitive) error { return decode(d, toml.Key{canonical(name)}.String(), p) })
}

// checkRepeats refuses two spellings of one key, since neither is known to be the one meant.
func (d *document) checkRepeats() error {
	spellings := map[string]string{}
	for _, key := range d.Keys() {
		if d.Type(key...) == "Hash" {
			continue
		}
		name, spelt := canonicalKey(key).String(), key.String()
		if other, seen := spellings[name]; seen && other != spelt {
			return toml.ParseError{LastKey: spelt, Message: fmt.Sprintf("%s and %s are the same key, and it is set twice", other, spelt)}
		}
		spellings[name] = spelt
	}
	return nil
}
