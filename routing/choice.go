package routing

import (
	"fmt"
	"slices"
	"strings"
)

// oneOf returns a problem, or none if value is among valid.
func oneOf[T ~string](field string, value T, valid []T) []string {
	switch {
	case slices.Contains(valid, value):
		return nil
	case value == "":
		return []string{fmt.Sprintf("%s is missing; use one of: %s", field, join(valid))}
	}
	return []string{fmt.Sprintf("%s is %.40q; use one of: %s", field, value, join(valid))}
}

func join[T ~string](values []T) string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = string(v)
	}
	return strings.Join(words, ", ")
}
