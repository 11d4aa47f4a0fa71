package route

import (
	"testing"

	"git-dst/flows/task/tasktest"
	"git-dst/routing"
)

func TestConfigureChangesAllOrNothing(t *testing.T) {
	p := tasktest.New(t, "")
	for _, tt := range []struct {
		rate string
		want routing.Mode
	}{{"2", routing.ModeAuto}, {"0.5", routing.ModeOff}} {
		_, refusal := Configure(t.Context(), p.Repo, map[string]string{"mode": "off", "recovery_rate": tt.rate})
		cfg, err := ReadConfig(p.Repo)
		if err != nil || cfg.Mode != tt.want || (refusal == nil) != (tt.want == routing.ModeOff) {
			t.Errorf("with a rate of %s the mode is %s: %v, %v", tt.rate, cfg.Mode, refusal, err)
		}
	}
}
