package settings

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"git-dst/flows/fault"
)

// overlay decodes p onto v field by field, so that whatever p leaves out keeps its value.
func (s *Settings) overlay(d *document, v reflect.Value, key string, p toml.Primitive, file string) error {
	switch v.Kind() {
	case reflect.Pointer:
		fresh := reflect.New(v.Type().Elem()) // the old one may be shared
		if !v.IsNil() {
			fresh.Elem().Set(v.Elem())
		}
		v.Set(fresh)
		return s.overlay(d, fresh.Elem(), key, p, file)
	case reflect.Map:
		if v.IsNil() {
			v.Set(reflect.MakeMap(v.Type()))
		}
		return d.each(p, func(name string, p toml.Primitive) error {
			entry := reflect.New(v.Type().Elem()).Elem()
			if old := v.MapIndex(reflect.ValueOf(name)); old.IsValid() {
				entry.Set(old)
			}
			err := s.overlay(d, entry, key+"."+toml.Key{name}.String(), p, file)
			v.SetMapIndex(reflect.ValueOf(name), entry)
			return err
		})
	case reflect.Struct:
		names, fields := tomlFields(v)
		return d.each(p, func(name string, p toml.Primitive) error {
			i := slices.Index(names, canonical(name))
			if i < 0 && strings.IndexAny(name, "0123456789") == 0 { // the end of a name such as gpt-4.1
				return d.refuse(p, fmt.Errorf("unknown key %q in %s; put a name that has a dot in double quotes", name, key))
			} else if i < 0 && IsKey(canonical(name)) {
				return d.refuse(p, misplaced(name, key))
			} else if i < 0 {
				return d.refuse(p, fmt.Errorf("unknown key %q in %s; %s", name, key, fault.Choices(names)))
			}
			return s.overlay(d, fields[i], key+"."+names[i], p, file)
		})
	}
	s.origins[key] = file
	if words, ok := reflect.TypeAssert[*[]string](v.Addr()); ok {
		return d.visit(p, list[string]{words, nonBlank}.set)
	}
	if v.Kind() != reflect.Slice {
		if err := d.visit(p, func(raw any) error { return setScalar(v, key, raw) }); err != nil || v.Kind() != reflect.String {
			return err
		}
	}
	err := d.PrimitiveDecode(p, v.Addr().Interface()) // the type may have spellings of its own
	if v.Kind() == reflect.String {
		v.SetString(strings.TrimSpace(v.String()))
	}
	return err
}

// setScalar sets v to raw, and takes a number or a truth in quotes too.
func setScalar(v reflect.Value, key string, raw any) error {
	var err error
	switch {
	case v.CanInt():
		var n int
		err = integer{&n, 0, math.MaxInt32}.set(raw)
		v.SetInt(int64(n))
	case v.CanFloat():
		n, notNumber := strconv.ParseFloat(scalar(raw), 64)
		if v.SetFloat(n); notNumber != nil {
			err = fmt.Errorf("%q is not valid; use a number", scalar(raw))
		}
	case v.Kind() == reflect.Bool:
		var b bool
		err = boolean{&b}.set(raw)
		v.SetBool(b)
	default:
		var s string
		err = text{&s, anyText}.set(raw)
		v.SetString(s)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}

func tomlFields(v reflect.Value) (names []string, fields []reflect.Value) {
	for field, value := range v.Fields() {
		if name := field.Tag.Get("toml"); name != "-" {
			names, fields = append(names, name), append(fields, value)
		}
	}
	return names, fields
}

// tableEntries lists the settings of a table that have a value.
func (s *Settings) tableEntries(name string, table any) (entries []Entry) {
	var visit func(key string, v reflect.Value)
	visit = func(key string, v reflect.Value) {
		switch v = reflect.Indirect(v); v.Kind() {
		case reflect.Invalid:
		case reflect.Map:
			names := v.MapKeys()
			slices.SortFunc(names, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
			for _, name := range names {
				visit(key+"."+toml.Key{name.String()}.String(), v.MapIndex(name))
			}
		case reflect.Struct:
			names, fields := tomlFields(v)
			for i, name := range names {
				visit(key+"."+name, fields[i])
			}
		default:
			if !v.IsZero() || s.origins[key] != "" {
				entries = append(entries, Entry{key, v.Interface(), s.Origin(key)})
			}
		}
	}
	visit(name, reflect.ValueOf(table))
	return entries
}
