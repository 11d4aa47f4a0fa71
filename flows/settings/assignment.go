package settings

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/scope"
	"git-dst/flows/settings/tomledit"
)

// Assignment is a key and its new value as typed: one word, or several for a list.
type Assignment struct {
	Key   string
	Words []string

	// FromTop, in a project, turns a path as it was typed into one from the top.
	FromTop func(typed string) string
}

// Assignments returns f as assignments to save.
func (f Flags) Assignments() (all []Assignment) {
	for _, key := range slices.Sorted(maps.Keys(f)) {
		all = append(all, Assignment{Key: key, Words: []string{f[key]}})
	}
	return all
}

// NamesPaths reports whether a's value is paths in the project.
func (a Assignment) NamesPaths() bool {
	key := canonical(a.Key)
	return key == "withhold" || key == "expose"
}

// Literal returns the value as it is saved, if it is valid.
func (a Assignment) Literal() string {
	_, value, _ := a.parse()
	return value
}

// parse returns the key's parts and the value as TOML, if the key can take it.
func (a Assignment) parse() (toml.Key, string, error) {
	key := canonicalKey(tomledit.ParseKey(a.Key))
	if key == nil {
		return nil, "", errors.New("is not a valid key")
	}
	typed := strings.Join(a.Words, " ")
	var decoded struct{ V any }
	_, err := toml.Decode("V = "+typed, &decoded)
	isTOML := err == nil && tomledit.Valid("v = ["+typed+"]") // one value, and no comment
	var raw any = a.Words
	if len(a.Words) == 1 {
		raw = a.Words[0]
	}

	if isNamed(key[0]) {
		fits := func(value string) error {
			err := walk(fmt.Sprintf("%s = %s", key, value), defaults().decoder("the command line"))
			if at, ok := errors.AsType[toml.ParseError](err); ok {
				return errors.New(strings.TrimPrefix(at.Message, key.String()+": "))
			}
			return err
		}
		if isTOML {
			if err := fits(typed); err == nil || strings.HasPrefix(typed, "{") || strings.HasPrefix(typed, "[") {
				return key, strings.TrimSpace(typed), err
			}
		}
		return key, literal(raw), fits(literal(raw))
	}
	v, err := defaults().lookup(key.String())
	if err != nil {
		return nil, "", err
	}
	if paths, ok := v.(list[string]); ok && a.FromTop != nil {
		v = list[string]{paths.field, func(typed string) (string, error) { return paths.parse(a.locate(key[0], typed)) }}
	}
	if items, isList := decoded.V.([]any); isList && isTOML {
		raw = items
	} else if key[0] == "checks" && unquoted(a.Words) {
		return nil, "", fault.BadInput.Errorf("each word would be a check of its own; nothing was saved").
			Next(next.Do(fmt.Sprintf("quote the command, as in %q", typed)), next.Do(fmt.Sprintf("give a list, as in '%s'", literal(a.Words))))
	} else if len(a.Words) != 1 {
		items = make([]any, len(a.Words))
		for i, word := range a.Words {
			items[i] = word
		}
		raw = items
	}
	err = v.set(raw)
	return key, literal(v.get()), err
}

// locate returns an item of a list as it is to be saved. A bare name is withheld at any depth, so it stays one.
func (a Assignment) locate(key, typed string) string {
	if key == "expose" || key == "withhold" && !scope.IsBare(scope.Slashed(typed)) {
		return a.FromTop(typed)
	}
	return typed
}

// unquoted reports whether words look like one command that the shell has split.
func unquoted(words []string) bool {
	isFlag := func(word string) bool { return strings.HasPrefix(word, "-") }
	return len(words) > 1 && (slices.ContainsFunc(words, isFlag) || !strings.ContainsAny(strings.Join(words, ""), " \t\n"))
}

func literal(value any) string {
	encoded, _ := toml.Marshal(map[string]any{"v": value}) // settings hold only what TOML can
	return strings.TrimSpace(strings.TrimPrefix(string(encoded), "v = "))
}
