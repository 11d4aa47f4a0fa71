package models_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"git-dst/flows/route/models"
	"git-dst/flows/settings"
	"git-dst/flows/task/plan"
	"git-dst/isolate/scripted"
	"git-dst/routing"
)

func load(t *testing.T, text string, flags settings.Flags) *settings.Settings {
	t.Helper()
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	file := filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := settings.Load(settings.Sources{ProjectFile: file, Flags: flags})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAModelWithoutAPriceRunsOnlyUnderACapInTokens(t *testing.T) {
	for name, tt := range map[string]struct {
		settings     string
		flags        settings.Flags
		runs, notice bool
	}{
		"priced":             {"", nil, true, false},
		"unpriced":           {"model = 'odd'", nil, false, false},
		"free":               {"model = 'odd'\nproviders.deepseek.models.odd.price = {}", nil, true, false},
		"capped in tokens":   {"model = 'odd'\nmax_tokens = 50000", nil, true, true},
		"and now in dollars": {"model = 'odd'\nmax_tokens = 50000", settings.Flags{"max_cost": "1"}, false, false},
	} {
		b, err := models.For(load(t, tt.settings, tt.flags), plan.Deliverable{})
		if err != nil {
			t.Fatal(err)
		}
		if _, notice := b.UnpricedNotice(); (b.CheckPrice() == nil) != tt.runs || notice != tt.notice {
			t.Errorf("%s: %v, and a notice is %v", name, b.CheckPrice(), notice)
		}
	}
}

func TestARoleIsHeldToItsAccessAndToWhatItsProviderOffers(t *testing.T) {
	server, err := scripted.Start(scripted.FromBrief, "listed")
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	s := load(t, "provider = 'local'\n[providers.local]\nprice = {}\nbase_url = '"+server.URL+"'\n"+
		"[roles.good]\nmodel = 'listed'\n[roles.misspelt]\nmodel = 'listd'\n[roles.reader]\naccess = 'read-only'", nil)
	for role, want := range map[string]string{"good": "", "misspelt": "role misspelt cannot run on local", "reader": "role reader cannot change files"} {
		err := models.ConfirmAll(t.Context(), s, []plan.Deliverable{{Role: role, Kind: routing.Implementation}})
		if (err == nil) != (want == "") || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", role, err, want)
		}
	}
}
