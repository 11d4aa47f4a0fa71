package settings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"git-dst/flows/fault"
	"git-dst/isolate/relay"
	"git-dst/routing/money"
)

// value is a field that can be set from what TOML decodes to, or from text.
type value interface {
	set(raw any) error
	get() any
}

func scalar(raw any) string {
	if f, ok := raw.(float64); ok {
		return strconv.FormatFloat(f, 'f', -1, 64)
	}
	return strings.ReplaceAll(strings.TrimSpace(fmt.Sprint(raw)), "\r\n", "\n")
}

type text struct {
	field *string
	parse func(string) (string, error)
}

func (v text) get() any { return *v.field }
func (v text) set(raw any) (err error) {
	if _, ok := raw.(string); !ok {
		return fmt.Errorf("%v is not text; put it in quotes", raw)
	}
	*v.field, err = v.parse(scalar(raw))
	return err
}

type boolean struct{ field *bool }

func (v boolean) get() any { return *v.field }
func (v boolean) set(raw any) (err error) {
	if *v.field, err = strconv.ParseBool(scalar(raw)); err != nil {
		return fmt.Errorf("%q is not valid; use true or false", scalar(raw))
	}
	return nil
}

type integer struct {
	field       *int
	least, most int
}

func (v integer) get() any { return *v.field }
func (v integer) set(raw any) (err error) {
	if *v.field, err = strconv.Atoi(scalar(raw)); err != nil || *v.field < v.least || *v.field > v.most {
		return fmt.Errorf("%q is not valid; use a whole number from %d to %d", scalar(raw), v.least, v.most)
	}
	return nil
}

type dollars struct{ field *money.Amount }

func (v dollars) get() any { return v.field.Dollars() }
func (v dollars) set(raw any) (err error) {
	*v.field, err = money.Parse(scalar(raw))
	return err
}

type duration struct{ field *time.Duration }

func (v duration) get() any { return v.field.String() }
func (v duration) set(raw any) (err error) {
	if *v.field, err = ParseDuration(scalar(raw)); err == nil && *v.field == 0 {
		return errors.New("must be more than 0")
	}
	return err
}

// ParseDuration reads a length of time such as "90s" or "5m"; a bare number is seconds.
func ParseDuration(s string) (time.Duration, error) {
	unit := ""
	if _, err := strconv.ParseFloat(s, 64); err == nil {
		unit = "s"
	}
	d, err := time.ParseDuration(strings.ToLower(s) + unit)
	if err != nil || d < 0 {
		return 0, fmt.Errorf("%q is not a length of time; write it like 90s or 5m", s)
	}
	return d, nil
}

type oneOf[S ~string] struct {
	field *S
	valid []S
}

func choice[S ~string](field *S, valid ...S) oneOf[S] { return oneOf[S]{field, valid} }

func (v oneOf[S]) get() any { return string(*v.field) }
func (v oneOf[S]) set(raw any) error {
	if *v.field = S(strings.ToLower(scalar(raw))); !slices.Contains(v.valid, *v.field) {
		return fmt.Errorf("%q is not valid; %s", scalar(raw), fault.Choices(v.valid))
	}
	return nil
}

// list takes a lone item as a list of one.
type list[T any] struct {
	field *[]T
	parse func(string) (T, error)
}

func (v list[T]) get() any { return append([]T{}, *v.field...) }
func (v list[T]) set(raw any) error {
	items, ok := raw.([]any)
	if !ok {
		items = []any{raw}
	}
	*v.field = nil
	for _, item := range items {
		switch item.(type) {
		case map[string]any, []map[string]any, []any:
			return errors.New(`this is not a list of values; write it like ["a", "b"]`)
		}
		parsed, err := v.parse(scalar(item))
		if err != nil {
			return fmt.Errorf("%q %w", scalar(item), err)
		}
		*v.field = append(*v.field, parsed)
	}
	return nil
}

func anyText(s string) (string, error) { return s, nil }

func keyword(s string) (string, error) { return nonBlank(strings.ToLower(s)) }

func nonBlank(s string) (string, error) {
	if s == "" {
		return "", errors.New("is blank")
	}
	return s, nil
}

func hostPath(s string) (string, error) {
	if rest, ok := strings.CutPrefix(s, "~/"); ok {
		home, err := os.UserHomeDir()
		return filepath.Join(home, rest), err
	}
	if !filepath.IsAbs(s) {
		return "", errors.New("must start with / or ~/")
	}
	return filepath.Clean(s), nil
}

func variable(s string) (string, error) {
	if name, _, _ := strings.Cut(s, "="); name == "" || strings.ContainsAny(name, " \t\x00") {
		return "", errors.New("must be NAME or NAME=value")
	}
	return s, nil
}

func port(s string) (int, error) {
	n, err := strconv.Atoi(s)
	if err != nil || n < 1024 || n > 65535 || n == relay.Port {
		return 0, fmt.Errorf("must be a port from 1024 to 65535, other than %d", relay.Port)
	}
	return n, nil
}
