package provider

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/BurntSushi/toml"

	"git-dst/routing/money"
)

func decodeOver(t *testing.T, p Provider, settings string) Provider {
	t.Helper()
	if meta, err := toml.Decode(settings, &p); err != nil || len(meta.Undecoded()) > 0 {
		t.Fatalf("%v, undecoded %v", err, meta.Undecoded())
	}
	return p
}

func TestModelInheritsWhatItDoesNotState(t *testing.T) {
	local := decodeOver(t, Provider{}, "context = 8192\nprice = {}\n[models.big]\ncontext = 200000")
	for name, want := range map[string]Model{
		"any": {Price: &Price{}, Context: 8192, MaxOutput: 2048},
		"big": {Price: &Price{}, Context: 200000, MaxOutput: 16384},
	} {
		if got := local.Model(name); !reflect.DeepEqual(got, want) {
			t.Errorf("%s = %+v, want %+v", name, got, want)
		}
	}
	p := decodeOver(t, DeepSeek(), "[models.plain]\nefforts = []")
	if plain, flash := p.Model("plain"), p.Model("deepseek-flash"); len(plain.Efforts) != 0 || len(flash.Efforts) != 3 {
		t.Errorf("efforts %v and %v", plain.Efforts, flash.Efforts)
	}
	if m := p.Model("deepseek-v4-flash"); !reflect.DeepEqual(m, p.Model("deepseek-flash")) {
		t.Errorf("the former name gives %+v", m)
	}
	if m := p.Model("unheard-of"); m.Price != nil {
		t.Errorf("an unlisted model has price %v", m.Price)
	}
}

func TestValidate(t *testing.T) {
	if err := DeepSeek().Validate(); err != nil {
		t.Error(err)
	}
	for settings, want := range map[string]string{
		`base_url = "localhost:11434"`:           "base_url",
		`base_url = "https://me:pw@example.com"`: "base_url",
		`anthropic_url = "ftp://example.com"`:    "anthropic_url",
		`max_tokens_field = "model"`:             "max_completion_tokens",
		`price = {output = -1}`:                  "price",
		`price = {input = 1, long.input = 1e9}`:  "price",
		`models.m.price = {input = nan}`:         "models.m",
		`models.m.off_peak = {factor = 2}`:       "models.m",
	} {
		if err := decodeOver(t, DeepSeek(), settings).Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", settings, err)
		}
	}
}

func TestDeepSeekIsHalfPriceOffPeak(t *testing.T) {
	flash, usage := DeepSeek().Model("deepseek-flash"), Usage{Cached: 1e6, Input: 1e6, Output: 1e6}
	for at, want := range map[string]money.Amount{
		"2027-01-04T01:00:00Z":      1_506_000, // a Monday
		"2027-01-04T17:59:00+08:00": 1_506_000,
		"2027-01-04T04:00:00Z":      753_000,
		"2027-01-04T10:00:00Z":      753_000,
		"2027-01-03T02:00:00Z":      753_000,
	} {
		when, _ := time.Parse(time.RFC3339, at)
		if got := flash.PriceAt(when).Of(usage); got != want {
			t.Errorf("%s: %d, want %d", at, got, want)
		}
	}
	if got := flash.Price.Of(Usage{Cached: 1}); got != 1 {
		t.Errorf("one cached token costs %d; it must round up", got)
	}
}

func TestEachKindOfTokenHasItsPrice(t *testing.T) {
	sol, plain := OpenAI().Model("gpt-5.6-sol").Price, decodeOver(t, Provider{}, "price = {input = 2, output = 3}").Price
	for _, c := range []struct {
		name  string
		price *Price
		usage Usage
		want  money.Amount
	}{
		{"a cache write", sol, Usage{Cached: 1000, Input: 300, Written: 200, Output: 10}, 500 + 500 + 1250 + 300},
		{"the longest short prompt", sol, Usage{Cached: 272_000, Output: 10}, 136_000 + 300},
		{"a long prompt", sol, Usage{Cached: 272_000, Input: 4, Written: 4, Output: 10}, 272_000 + 50 + 450},
		{"the worst case", sol.Dearest(), Usage{Input: 400_000, Output: 10}, 5_000_000 + 450},
		{"no price for the cache", plain, Usage{Cached: 100, Input: 10, Written: 5, Output: 1}, 223},
		{"a free cache", decodeOver(t, Provider{}, "price = {cached = 0, input = 2}").Price, Usage{Cached: 100, Input: 10}, 20},
	} {
		if got := c.price.Of(c.usage); got != c.want {
			t.Errorf("%s: %d, want %d", c.name, got, c.want)
		}
	}
}

func TestAnEffortIsSentAsAskedOrRefused(t *testing.T) {
	const refused = "refused"
	for _, c := range []struct {
		levels      string
		asked, want Effort
	}{
		{"low medium high", Medium, Medium},
		{"low high max", Medium, High},
		{"low max", Medium, refused},
		{"low high", Max, refused},
		{"", Medium, Medium},
		{"", "", ""},
	} {
		got, err := Model{Efforts: strings.Fields(c.levels)}.Level(c.asked)
		if err != nil {
			got = refused
		}
		if got != c.want {
			t.Errorf("%q of %q: %q, want %q", c.asked, c.levels, got, c.want)
		}
	}
}
