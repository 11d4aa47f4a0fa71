package settings

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/isolate/provider"
	"git-dst/isolate/wire"
	"git-dst/routing"
)

// ChosenProvider returns the provider that workers use.
func (s *Settings) ChosenProvider() (provider.Provider, error) { return s.ProviderNamed(s.Provider) }

// ProviderNamed returns a provider that is built in or that the user's settings describe.
func (s *Settings) ProviderNamed(name string) (provider.Provider, error) {
	p, ok := s.Providers[name]
	if !ok {
		return p, fault.Setup.Errorf("provider %q is unknown; %s", name, fault.Choices(slices.Sorted(maps.Keys(s.Providers)))).
			Next(next.ConfigSet.On().Given("providers."+name+".base_url", "URL").Introduced("to add it,"))
	}
	if err := wire.ValidateProvider(p); err != nil {
		return p, fault.Setup.Errorf("%w", err).Next(next.ConfigSet.On().Saying("to correct it"))
	}
	return p, nil
}

func (s *Settings) decodeProvider(d *document, name string, p toml.Primitive, file string) error {
	name = routing.Keyword(name)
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

// checkProvider refuses a provider that cannot work, unless it only lacks its address yet.
func (s *Settings) checkProvider(name string) error {
	p := s.Providers[name]
	if s.origins["providers."+name+".base_url"] == "" {
		p.BaseURL = cmp.Or(p.BaseURL, "http://localhost")
	}
	return wire.ValidateProvider(p)
}
