package settings

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"

	"git-dst/flows/fault"
)

// Assignment is a key and its new value as typed: one word, or several for a list.
type Assignment struct {
	Key   string
	Words []string
}

// Save sets keys in one of the user's files, leaving its other lines as they are.
func Save(file string, assignments ...Assignment) error {
	return edit(file, func(text string) (string, error) {
		var keys []toml.Key
		for _, a := range assignments {
			key, value, err := a.parse()
			if err != nil {
				return "", fault.BadInput.Errorf("%s: %w", a.Key, err)
			}
			text, keys = withKey(text, key, value), append(keys, key)
		}
		s := defaults()
		if file != GlobalFile() { // which may describe the provider; its own faults are reported when it is loaded
			global, _ := readFile(GlobalFile())
			_ = s.decode(global, GlobalFile())
		}
		err := s.decode([]byte(text), file)
		for _, key := range keys {
			err = cmp.Or(err, s.checkProvider(key))
		}
		return text, err
	})
}

// Literal returns the value as it is saved, if it is valid.
func (a Assignment) Literal() string {
	_, value, _ := a.parse()
	return value
}

// Unset takes a key, or a whole table, out of one of the user's files. It checks
// nothing else, so that it can remove a mistake.
func Unset(file, name string) error {
	return edit(file, func(text string) (string, error) {
		key, valid := parseKey(name)
		if rest := withoutKey(text, key); valid && rest != text {
			return rest, nil
		}
		return "", fault.NotFound.Errorf("no line of %s sets %q.\nRun 'git dst config show' to see what is set, and where", file, name)
	})
}

// edit replaces the text of file, under a lock.
func edit(file string, change func(text string) (string, error)) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return fault.Setup.Wrap(err)
	}
	lock := flock.New(filepath.Join(filepath.Dir(file), "config.lock"))
	if err := lock.Lock(); err != nil {
		return fault.Setup.Wrap(err)
	}
	defer func() { _ = lock.Unlock() }()
	data, err := readFile(file)
	if err != nil {
		return err
	}
	text, err := Text(data)
	if err != nil {
		return fault.Setup.Errorf("%s: %w", file, err)
	}
	if text, err = change(text); err != nil {
		return err
	}
	target, _ := filepath.EvalSymlinks(file) // a link into the user's dotfiles stays a link
	return fault.Setup.Wrap(maybe.WriteFile(cmp.Or(target, file), []byte(text), 0o600))
}

// parse returns the key's parts and the value as TOML.
func (a Assignment) parse() (toml.Key, string, error) {
	var raw any = a.Words
	if len(a.Words) == 1 {
		raw = a.Words[0]
	}
	var probe struct{ Value any }
	_, notTOML := toml.Decode("Value = "+strings.Join(a.Words, " "), &probe)

	if table, _, _ := strings.Cut(a.Key, "."); slices.Contains([]string{"providers", "roles", "teams"}, table) {
		key, ok := parseKey(a.Key)
		if !ok {
			return nil, "", errors.New("is not a valid key")
		}
		if notTOML == nil {
			return key, strings.Join(a.Words, " "), nil
		}
		return key, literal(raw), nil
	}
	v, err := defaults().lookup(canonical(a.Key))
	if err != nil {
		return nil, "", err
	}
	if items, isList := probe.Value.([]any); isList && notTOML == nil {
		raw = items
	} else if canonical(a.Key) == "checks" && unquoted(a.Words) {
		return nil, "", fmt.Errorf("each word would be a check of its own; nothing was saved.\n"+
			"Quote the command, as in %q, or give a list, as in '%s'", strings.Join(a.Words, " "), literal(a.Words))
	} else if len(a.Words) != 1 {
		items = make([]any, len(a.Words))
		for i, word := range a.Words {
			items[i] = word
		}
		raw = items
	}
	err = v.set(raw)
	return strings.Split(canonical(a.Key), "."), literal(v.get()), err
}

// unquoted reports whether words look like one command that the shell has split.
func unquoted(words []string) bool {
	isFlag := func(word string) bool { return strings.HasPrefix(word, "-") }
	return len(words) > 1 && (slices.ContainsFunc(words, isFlag) || !strings.ContainsAny(strings.Join(words, ""), " \t\n"))
}

func parseKey(text string) (toml.Key, bool) {
	meta, err := toml.Decode(text+" = 0", new(map[string]any))
	if err != nil || len(meta.Keys()) == 0 {
		return nil, false
	}
	return meta.Keys()[len(meta.Keys())-1], true
}

func literal(value any) string {
	encoded, _ := toml.Marshal(map[string]any{"v": value}) // settings hold only what TOML can
	return strings.TrimSpace(strings.TrimPrefix(string(encoded), "v = "))
}

// Assignments returns f as assignments to save.
func (f Flags) Assignments() (all []Assignment) {
	for _, key := range slices.Sorted(maps.Keys(f)) {
		all = append(all, Assignment{key, []string{f[key]}})
	}
	return all
}
