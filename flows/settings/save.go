package settings

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/BurntSushi/toml"
	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/settings/tomledit"
	"git-dst/gitstate/lockwait"
)

// Save sets keys in one of the user's files, leaving its other lines as they are.
// It saves nothing unless every value can work.
func Save(file string, assignments ...Assignment) error {
	return edit(file, func(before string) (string, error) {
		var keys []toml.Key
		text := before
		for _, a := range assignments {
			key, value, err := a.parse()
			if err != nil {
				return "", fault.BadInput.Errorf("%s: %w", a.Key, err)
			}
			text, keys = editor.Set(text, key, value), append(keys, key)
		}
		s := defaults()
		if file != GlobalFile() {
			_ = s.load(GlobalFile(), nil) // it may describe a provider or team; its own faults are reported when it is used
		}
		text, err := Text([]byte(text)) // it may now be past a limit
		if err == nil {
			err = walk(text, s.decoder(file))
		}
		if err != nil {
			// A mistake that was there already is named by its line in the file as it stays.
			return "", cmp.Or(explain(walk(before, defaults().decoder(file)), file, before), explain(err, file, text))
		}
		for _, key := range keys {
			if err := s.check(key); err != nil {
				return "", fault.BadInput.Wrap(fmt.Errorf("nothing was saved: %w", err))
			}
		}
		return text, nil
	})
}

// check refuses a newly assigned key that names what does not exist, or spoils a provider or role.
func (s *Settings) check(key toml.Key) (err error) {
	switch {
	case key[0] == "provider":
		_, err = s.ChosenProvider()
	case key[0] == "team" && s.HasRoles():
		_, err = s.Roster()
	case key[0] == "providers" && len(key) > 1:
		err = s.checkProvider(key[1])
	case key[0] == "roles":
		err = s.checkRoles(s.Roles, key[1:])
	case key[0] == "teams" && len(key) > 1:
		err = s.checkRoles(s.Teams[key[1]], key[2:])
	}
	return err
}

// Choose saves a provider and model for all projects, if they can work.
func Choose(flags Flags) error {
	if len(flags) == 0 {
		return nil
	}
	s, err := Load(Sources{Flags: flags})
	if err != nil {
		return err
	}
	if _, err := s.ChosenProvider(); err != nil {
		return err
	}
	return Save(GlobalFile(), flags.Assignments()...)
}

// Unset takes a key, or a whole table, out of one of the user's files. It checks
// only the syntax, so that it can remove a mistake.
func Unset(file, name string) error {
	return edit(file, func(text string) (string, error) {
		if key := tomledit.ParseKey(name); key != nil {
			if rest := editor.Unset(text, key); rest != text {
				return rest, nil
			}
		}
		return "", fault.NotFound.Errorf("no line of %s sets %q", file, name).Next(next.ConfigShow.On().Saying("to see what is set, and where"))
	})
}

// edit replaces the text of file, which must be TOML, under a lock.
func edit(file string, change func(text string) (string, error)) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return fault.Setup.Wrap(err)
	}
	lock := flock.New(filepath.Join(filepath.Dir(file), "config.lock"))
	if err := lockwait.Lock(lock); err != nil {
		return fault.Setup.Wrap(err)
	}
	defer func() { _ = lock.Unlock() }()
	text, err := readFile(file)
	if err != nil {
		return err
	}
	if err := toml.Unmarshal([]byte(text), new(table)); err != nil {
		return explain(err, file, text)
	}
	if text, err = change(text); err != nil {
		return err
	}
	target, _ := filepath.EvalSymlinks(file) // a link into the user's dotfiles stays a link
	return fault.Setup.Wrap(maybe.WriteFile(cmp.Or(target, file), []byte(text), 0o600))
}
