package fault

import (
	"fmt"
	"strings"
)

// Some lists the first few items for a message, and counts the rest.
func Some[S ~string](items []S) string {
	const most = 5
	if len(items) <= most {
		return join(items)
	}
	return fmt.Sprintf("%s and %d more", join(items[:most]), len(items)-most)
}

// Choices lists every valid value for a message.
func Choices[S ~string](valid []S) string { return "use one of " + join(valid) }

func join[S ~string](items []S) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = string(item)
	}
	return strings.Join(words, ", ")
}
