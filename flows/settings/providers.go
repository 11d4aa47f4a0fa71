package settings

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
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
	err := d.PrimitiveDecode(p, v.Addr().Interface())
	if v.Kind() == reflect.String {
		v.SetString(strings.TrimSpace(v.String()))
	}
	return err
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
