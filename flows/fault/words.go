package fault

import (
	"fmt"
	"strings"
)

// Some lists the first few items for a message, and counts the rest.
func Some[S ~string](items []S) string { return SomeOf(items, len(items)) }

// SomeOf is Some for a list of total items, of which only the first are at hand.
func SomeOf[S ~string](first []S, total int) string {
	const most = 5
	if first = first[:min(len(first), most)]; len(first) == total {
		return join(first)
	}
	return fmt.Sprintf("%s and %d more", join(first), total-len(first))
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

// Count words a number of things, whose plural ends in s.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
