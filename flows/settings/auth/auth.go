// Package auth keeps providers' keys, each in a file that only the user can read.
package auth

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/settings"
	"git-dst/isolate/provider"
)

// MaxKeyBytes is the length of the longest key.
const MaxKeyBytes = 4096

// Provider is a model service.
type Provider = provider.Provider

// File is where a provider's key is saved.
func File(p Provider) string { return filepath.Join(settings.ConfigDir(), "keys", p.Name) }

// Source says where p's key would be read from, without reading a saved one: a
// variable's name, a file, or "" if there is none.
func Source(p Provider) string {
	if p.KeyEnv != "" && strings.TrimSpace(os.Getenv(p.KeyEnv)) != "" {
		return p.KeyEnv
	}
	if _, err := os.Lstat(File(p)); !errors.Is(err, fs.ErrNotExist) {
		return File(p)
	}
	return ""
}

// Key returns p's key, which is empty for a keyless provider.
func Key(p Provider) (string, error) {
	switch source := Source(p); {
	case source == "" && p.KeyEnv == "":
		return "", nil
	case source == "":
		return "", fault.Setup.Errorf("no key for %s: %s is not set and %s does not exist", p.Name, p.KeyEnv, File(p)).Next(SetAction(p))
	case source == p.KeyEnv:
		key, err := clean(os.Getenv(source), source)
		return key, fault.Setup.Wrap(err)
	}
	key, err := readFile(File(p))
	if err != nil {
		return "", fault.Setup.Errorf("%w", err).Next(SetAction(p).Saying("again"))
	}
	return key, nil
}

// SetAction is the action that saves p's key.
func SetAction(p Provider) next.Action {
	if p.Name == provider.DeepSeek().Name {
		return next.AuthSet.On()
	}
	return next.AuthSet.On().Set(next.Provider, p.Name)
}

func readFile(file string) (string, error) {
	info, err := os.Stat(file)
	if err != nil {
		return "", err
	}
	if info.Mode().Perm()&0o077 != 0 {
		return "", errors.New("other users can read " + file)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	return clean(string(data), file)
}

// clean trims what copying and pasting adds. Its errors never quote the key.
func clean(key, source string) (string, error) {
	switch key = bare(strings.TrimSpace(strings.TrimPrefix(key, "\uFEFF"))); {
	case key == "":
		return "", errors.New(source + " is empty")
	case len(key) > MaxKeyBytes:
		return "", errors.New(source + " is too long for a key")
	case strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }):
		return "", errors.New(source + " has a space or a character that no key has")
	}
	return key, nil
}

// bare takes the key out of quotes, and out of a line such as export NAME="key".
func bare(key string) string {
	name, value, _ := strings.Cut(strings.TrimPrefix(key, "export "), "=")
	// A key in base64 ends in = and is no assignment.
	if strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_ ") == "" && (strings.Trim(value, "=") != "" || strings.Contains(name, "_KEY")) {
		key = strings.TrimSpace(value)
	}
	for _, quote := range []string{`"`, "'"} {
		if len(key) > 1 && strings.HasPrefix(key, quote) && strings.HasSuffix(key, quote) {
			return key[1 : len(key)-1]
		}
	}
	return key
}

// Save stores p's key.
func Save(p Provider, key string) error {
	key, err := clean(key, "the input")
	if err != nil {
		return fault.BadInput.Errorf("%w; nothing was saved", err).Next(next.Do("give the key alone"))
	}
	if err := os.MkdirAll(filepath.Dir(File(p)), 0o700); err != nil {
		return fault.Setup.Wrap(err)
	}
	_ = os.Chmod(File(p), 0o600) // a replacement keeps the old file's mode
	return fault.Setup.Wrap(maybe.WriteFile(File(p), []byte(key+"\n"), 0o600))
}

// Remove deletes p's saved key, and reports whether there was one.
func Remove(p Provider) (bool, error) {
	err := os.Remove(File(p))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, fault.Setup.Wrap(err)
}

// Missing reports whether p needs a key and has none.
func Missing(p provider.Provider) bool { return p.KeyEnv != "" && Source(p) == "" }
