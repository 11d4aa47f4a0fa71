package routing

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestSettingsMatchTheStoredForm(t *testing.T) {
	cfg := DefaultConfig()
	data, err := json.Marshal(cfg)
	if err != nil {
		t.Fatal(err)
	}
	var stored map[string]json.RawMessage
	if err := json.Unmarshal(data, &stored); err != nil || len(stored) != len(cfg.Settings()) {
		t.Fatalf("%d keys are stored and %d listed: %v", len(stored), len(cfg.Settings()), err)
	}
	for _, s := range cfg.Settings() {
		if got := strings.Trim(string(stored[s.Key]), `"`); got != s.Value {
			t.Errorf("%s is stored as %q and listed as %q", s.Key, got, s.Value)
		}
		if err := cfg.Set(s.Key, s.Value); err != nil {
			t.Errorf("the default is refused: %v", err)
		}
	}
}

func TestSet(t *testing.T) {
	cfg := DefaultConfig()
	if cfg.Set("recovery_rate", " 0.25\r") != nil || cfg.Set("mode", "Shadow") != nil || cfg.RecoveryRate != 0.25 || cfg.Mode != ModeShadow {
		t.Errorf("settings are %+v", cfg)
	}
	for _, tt := range []struct{ key, value, want string }{
		{"mode", "on", "use one of: auto, advisory, shadow, off"},
		{"confidence", "95", `confidence must be a number from 0.5 to 0.9999, not "95"`},
		{"half_life_days", "NaN", "from 1 to 3650"},
		{"recovery_rate", "often", "from 0 to 1"},
		{"failure_cooldown_seconds", "-1", "from 0 to 2592000"},
		{"cooldown", "1", "not a routing setting"},
	} {
		before := cfg
		if err := cfg.Set(tt.key, tt.value); err == nil || !strings.Contains(err.Error(), tt.want) || cfg != before {
			t.Errorf("setting %s to %s: %v, want %q and no change", tt.key, tt.value, err, tt.want)
		}
	}
}
