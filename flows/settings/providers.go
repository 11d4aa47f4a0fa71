package settings

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"git-dst/flows/fault"
	"git-dst/isolate/provider"
)

// ChosenProvider returns the provider that workers use.
func (s *Settings) ChosenProvider() (provider.Provider, error) { return s.ProviderNamed(s.Provider) }

// ProviderNamed returns a provider that is built in or that the user's settings describe.
func (s *Settings) ProviderNamed(name string) (provider.Provider, error) {
	p, ok := s.Providers[strings.ToLower(name)]
	if !ok {
		return p, fault.Setup.Errorf("provider %q is unknown; %s.\nTo add it, run 'git dst config set providers.%s.base_url URL'",
			name, fault.Choices(slices.Sorted(maps.Keys(s.Providers))), name)
	}
	if err := p.Validate(); err != nil {
		return p, fault.Setup.Errorf("%w.\nCorrect it with 'git dst config set'", err)
	}
	return p, nil
}

func (s *Settings) decodeProvider(d *document, name string, p toml.Primitive, file string) error {
	name = strings.ToLower(name)
	if strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" || name == "" {
		return d.refuse(p, fmt.Errorf("provider %q needs a name of letters, digits, _ and -", name))
	}
	described := s.Providers[name]
	described.Name = name
	err := s.overlay(d, reflect.ValueOf(&described).Elem(), "providers."+name, p, file)
	// An inherited second address would take the user's code and key past their proxy.
	if second := "providers." + name + ".anthropic_url"; described.BaseURL != s.Providers[name].BaseURL && s.origins[second] != file {
		described.AnthropicURL = ""
		delete(s.origins, second)
	}
	s.Providers[name] = described
	return err
}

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
			if i < 0 {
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
		err = text{&s}.set(raw)
		v.SetString(s)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}

// checkProvider refuses a newly assigned key that names no provider, or spoils one.
func (s *Settings) checkProvider(key toml.Key) error {
	switch {
	case key[0] == "provider":
		_, err := s.ChosenProvider()
		return err
	case key[0] != "providers" || len(key) < 2:
		return nil
	}
	p := s.Providers[strings.ToLower(key[1])]
	if s.origins["providers."+p.Name+".base_url"] == "" {
		p.BaseURL = cmp.Or(p.BaseURL, "http://localhost") // it may be set next
	}
	if err := p.Validate(); err != nil {
		return fault.BadInput.Errorf("%w; nothing was saved", err)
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

// Choose saves a provider and model for all projects, if they can work.
func Choose(flags Flags) error {
	if len(flags) == 0 {
		return nil
	}
	s, err := Load(Sources{Flags: flags})
	if err != nil {
		return err
	}
	if _, err := s.ChosenProvider(); err != nil {
		return err
	}
	return Save(GlobalFile(), flags.Assignments()...)
}
