package cli

import (
	"flag"
	"io"
	"testing"
)

func TestEverySwitchReadsItsValue(t *testing.T) {
	seen := 0
	var walk func(path string, c command)
	walk = func(path string, c command) {
		for _, sub := range c.sub {
			walk(path+" "+sub.name, sub)
		}
		if c.setup == nil {
			return
		}
		fs := flag.NewFlagSet(path, flag.ContinueOnError)
		fs.SetOutput(io.Discard)
		c.setup(new(app), fs)
		fs.VisitAll(func(f *flag.Flag) {
			if !isSwitch(f) {
				return
			}
			seen++
			for value, want := range map[string]string{"": "true", "=true": "true", "=false": "false", "=0": "false"} {
				flags, _ := separate(fs, []string{"--" + f.Name + value}, c.verbatim)
				if err := fs.Parse(flags); err != nil || f.Value.String() != want {
					t.Errorf("%s --%s%s is %q, want %s: %v", path, f.Name, value, f.Value, want, err)
				}
			}
			if fs.Set(f.Name, "perhaps") == nil {
				t.Errorf("%s --%s takes any value", path, f.Name)
			}
		})
	}
	for _, g := range groups() {
		walk("git dst", command{sub: g.commands})
	}
	if seen == 0 {
		t.Error("no command has a switch")
	}
}
