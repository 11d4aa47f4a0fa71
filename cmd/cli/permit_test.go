package cli

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestWhatIsTheUsersAlone lists it all, so that a change to who may do what shows in review.
func TestWhatIsTheUsersAlone(t *testing.T) {
	const launch = "check-timeout delegation-level dirty include max-cost max-task-cost max-workers model provider team"
	want := map[string]string{
		"auth set": "*", "auth remove": "*", "config set": "*", "config unset": "*", "on": "*", "off": "*",
		"detach": "*",
		"gc":     "gone", "hooks remove": "*", "hook": "*", "approve": "*", "adopt": "*",
		"routing configure": "*", "routing import": "*", "sandbox install": "*", "sandbox remove": "*",

		"run": launch, "resume": launch, "rework": launch, "ask": launch, "team": launch + " yes",
		"consult": "max-cost max-task-cost model provider team",
		"setup":   "model provider with-sandbox", "demo": "with-sandbox", "init": "gate",
	}
	got := map[string]string{}
	var walk func(path []string, c command)
	walk = func(path []string, c command) {
		for _, sub := range c.sub {
			walk(append(slices.Clip(path), sub.name), sub)
		}
		name := strings.Join(path, " ")
		if c.setup == nil {
			return
		} else if readInvocation(path).UserOnly {
			got[name] = "*"
			return
		}
		fs := flag.NewFlagSet(name, flag.ContinueOnError)
		c.setup(new(app), fs)
		fs.VisitAll(func(f *flag.Flag) {
			if readInvocation(append(slices.Clip(path), "--"+f.Name+"=1")).UserOnly {
				got[name] = strings.TrimSpace(got[name] + " " + f.Name)
			}
		})
		for _, allowed := range c.agents.flags {
			if allowed, _, _ := strings.Cut(allowed, "="); fs.Lookup(allowed) == nil {
				t.Errorf("%s permits --%s, which it does not have", name, allowed)
			}
		}
	}
	for _, g := range groups() {
		walk(nil, command{sub: g.commands})
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}
