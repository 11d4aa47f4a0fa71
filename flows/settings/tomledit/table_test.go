package tomledit

import (
	"testing"

	"github.com/BurntSushi/toml"
)

var server = toml.Key{"servers", "dst"}

func TestFindTableSpansItsHeaderAndKeys(t *testing.T) {
	for text, want := range map[string]string{
		bom + "[servers.dst]\na = 1\n":                      "[servers.dst]\na = 1\n",
		"[ servers . 'dst' ]\n# a\na = [\n[1],\n]\n\n# b\n": "[ servers . 'dst' ]\n# a\na = [\n[1],\n]\n",
		"[servers.dst.env]\na = 1\n[servers.dst]\n":         "[servers.dst.env]\na = 1\n",
		"a = '''\n[servers.dst]\n'''\n":                     "",
		"[servers.dst2]\n[servers.DST]\n":                   "",
	} {
		if from, to := (Editor{}).FindTable(text, server); text[from:to] != want {
			t.Errorf("in %q found %q, want %q", text, text[from:to], want)
		}
	}
}

func TestOnlyAValueSealsATable(t *testing.T) {
	for text, want := range map[string]bool{
		"servers = {}": true, bom + "'servers' = {a = 1}": true,
		"servers.a.b = 1": false, "[servers]\na = {}": false, "[other]\nservers = {}": false,
	} {
		if got := (Editor{}).Sealed(text, server); got != want {
			t.Errorf("%q: sealed is %v", text, got)
		}
	}
}

func TestTheDecoderChecksAnEdit(t *testing.T) {
	for after, want := range map[string][2]bool{
		"a = 1\n[servers.dst]\nb = 2": {true, true},
		"a = 1 # the same":            {true, false},
		"a = 2\n[servers.dst]":        {false, true},
		"a = 1\n[servers.other]":      {false, false},
		"a = 1\n[servers.dst":         {false, false},
	} {
		if got := [2]bool{DiffersOnlyAt("a = 1", after, server), Has(after, server)}; got != want {
			t.Errorf("%q: DiffersOnlyAt and Has are %v, want %v", after, got, want)
		}
	}
}
