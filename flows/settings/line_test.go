package settings_test

import (
	"strings"
	"testing"

	"git-dst/flows/settings"
)

func TestAMisplacedKeyHasItsTrueLine(t *testing.T) {
	for content, want := range map[string]string{
		"\n[sandbx.limits]\nx = 1":                         `config.toml:2: unknown key "sandbx"`,
		"\n\nsandbx.env = []":                              `config.toml:3: unknown key "sandbx"`,
		"\n[providers.p.model.x]\ncontext = 1":             `config.toml:2: "model" is not a key of [providers.p]`,
		"\n[[check]]\nrun = 'x'":                           `config.toml:2: unknown key "check"`,
		"\nprepar = '''\na\nb'''":                          `config.toml:2: unknown key "prepar"`,
		"sandbox = {\n  env = [],\n  # why\n  port = 1\n}": `config.toml:4: unknown key "sandbox.port"`,
		"[sandbox]\nenv = []\nwithhold = ['x']":            `config.toml:3: "withhold" is not a key of [sandbox]; move it above`,
		"[roles.x]\n\nwithhold = ['x']":                    `config.toml:3: "withhold" is not a key of [roles.x]`,
		"\n[withhold]\npaths = ['x']":                      `config.toml:2: withhold: this is not a list of values`,
		"\n[verify]\nrequire_checks = true":                `config.toml:2: "verify" is misplaced`,
		"dirty = true\n\nDirty = false":                    `config.toml:3: dirty and Dirty are the same key`,
		"zz = 1\naa = 1":                                   `config.toml:1: unknown key "zz"`,
	} {
		if _, err := settings.Load(settings.Sources{ProjectFile: write(t, content)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestTheTeamFileIsCheckedWhole(t *testing.T) {
	write(t, "")
	for content, want := range map[string]string{
		"[verify]\n\nrequire_check = true":   `.dst.toml:3: unknown key "require_check" in verify; use one of`,
		"[verify]\nrequire_checks = 'maybe'": `.dst.toml:2: verify.require_checks: "maybe" is not valid`,
		"\nforbid = ['x']\n[verify]":         `.dst.toml:2: "forbid" is misplaced; move it below [verify]`,
		"\n[verfy.rules]\nforbid = ['x']":    `.dst.toml:2: a committed file cannot set "verfy"`,
	} {
		_, loadErr := settings.Load(settings.Sources{Committed: []byte(content)})
		_, _, readErr := settings.ReadVerify([]byte(content), settings.CommittedFile)
		for _, err := range []error{loadErr, readErr} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q: got %v, want %s", content, err, want)
			}
		}
	}
}
