package sshsig

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func newKey(t *testing.T, args ...string) (*Signer, string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "key")
	if out, err := exec.Command("ssh-keygen", append(args, "-q", "-N", "", "-f", file)...).CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	public, err := os.ReadFile(file + ".pub")
	if err != nil {
		t.Fatal(err)
	}
	return &Signer{program: "ssh-keygen", key: file}, string(public)
}

func TestVerifiesWhatOpenSSHSigns(t *testing.T) {
	for _, kind := range [][]string{{"-t", "ed25519"}, {"-t", "ecdsa"}, {"-t", "rsa", "-b", "2048"}} {
		signer, _ := newKey(t, kind...)
		signature, err := signer.Sign(t.Context(), []byte("message"))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Verify([]byte("message"), signature); err != nil {
			t.Errorf("%s: %v", kind, err)
		}
		if _, err := Verify([]byte("massage"), signature); err == nil {
			t.Errorf("%s: verified another message", kind)
		}
		if _, err := Verify([]byte("message"), signature[:len(signature)-1]); err == nil {
			t.Errorf("%s: verified part of a signature", kind)
		}
	}
}

func TestAllowed(t *testing.T) {
	signer, public := newKey(t, "-t", "ed25519")
	_, other := newKey(t, "-t", "ed25519")
	signature, err := signer.Sign(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	key, err := Verify(nil, signature)
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string][]string{
		"a,b " + public: {"a", "b"},
		"\uFEFF# team\r\n\r\n a\t" + public + "\r\n": {"a"},
		`"a b" namespaces="file,g*" ` + public:       {"a b"},
		`a namespaces="file" ` + public:              nil,
		`a namespaces="*,!git" ` + public:            nil,
		`a valid-after="20270101" ` + public:         {"a"},
		`a valid-after="202701021300Z" ` + public:    nil,
		`a valid-before="20270101" ` + public:        nil,
		"a " + other:                                 nil,
	} {
		allowed, err := ParseAllowed(text)
		if got := allowed.Principals(key, time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q allows %q, %v; want %q", text, got, err, want)
		}
	}
	for _, text := range []string{public, "a cert-authority " + public, `a valid-after="soon" ` + public} {
		if _, err := ParseAllowed(text); err == nil {
			t.Errorf("%q was understood", text)
		}
	}
}
