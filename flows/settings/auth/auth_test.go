package auth

import (
	"os"
	"strings"
	"testing"

	"git-dst/flows/fault"
)

func scratchProvider(t *testing.T) Provider {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("ODD_KEY", "")
	return Provider{Name: "odd", KeyEnv: "ODD_KEY"}
}

func TestAKeyIsSavedHoweverItWasPasted(t *testing.T) {
	p := scratchProvider(t)
	for pasted, want := range map[string]string{
		"\uFEFF sk-a\r\n": "sk-a", `"sk-b"`: "sk-b", `export ODD_KEY='sk-c'`: "sk-c", "QUJD==": "QUJD==",
	} {
		if err := Save(p, pasted); err != nil {
			t.Fatal(err)
		}
		if got, err := Key(p); got != want || err != nil {
			t.Errorf("%q is read as %q (%v), want %q", pasted, got, err, want)
		}
	}
}

func TestARefusalNeverQuotesTheKey(t *testing.T) {
	p := scratchProvider(t)
	for _, pasted := range []string{"", "ODD_KEY=", "sk-secret and more", "sk-secreté", strings.Repeat("sk-secret", MaxKeyBytes)} {
		if err := Save(p, pasted); err == nil || strings.Contains(fault.ReportOf(err).Message, "sk-secret") || !Missing(p) {
			t.Errorf("saving %.30q: %.100v", pasted, err)
		}
	}
}

func TestAFileThatOthersCanReadIsNotUsed(t *testing.T) {
	p := scratchProvider(t)
	if err := Save(p, "sk-saved"); err != nil {
		t.Fatal(err)
	}
	if err := os.Chmod(File(p), 0o640); err != nil {
		t.Fatal(err)
	}
	key, err := Key(p)
	if actions := fault.ActionsOf(err); key != "" || len(actions) != 1 || actions[0].Command() != "git dst auth set --provider odd" {
		t.Errorf("got %q, %v, %v", key, err, actions)
	}
	t.Setenv(p.KeyEnv, "sk-variable")
	if key, err := Key(p); key != "sk-variable" || err != nil {
		t.Errorf("with the variable set, got %q, %v", key, err)
	}
}
