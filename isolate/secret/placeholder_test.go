package secret

import (
	"strings"
	"testing"
)

func TestPlaceholdersComeBackOnlyWhereTheyBelong(t *testing.T) {
	const key = Key("project")
	here, elsewhere := "ghp_"+"k3VbQ9zT7mXw2LpR5cYh8NdJ4sGf6AeU1oKi", "ghp_"+"Zr8mC2xL6vNq9TbW4yHd7KfP3sJg5EaU0oMi"
	original := "TOKEN = '" + here + "'\nDEBUG = True\n"
	shown := (&Masker{Key: key}).Mask(original, func(string) bool { return false })
	if strings.Contains(shown, here) || key.Restore(shown, original) != original {
		t.Fatalf("shown as %q, restored as %q", shown, key.Restore(shown, original))
	}
	if key.Placeholder(here) == Key("another").Placeholder(here) {
		t.Error("a placeholder does not depend on the key")
	}
	for text, want := range map[string]bool{
		shown:                              false,
		shown + key.Placeholder(elsewhere): true,
		key.Placeholder(here)[:16]:         true,
		"words like DST_MASKED_… are not":  false,
		strings.Join(strings.Split(key.Placeholder(elsewhere), ""), "\x00"): true,
	} {
		if got := GainsPlaceholder(key.Restore(text, original), original); got != want {
			t.Errorf("%q gains a placeholder: %t", text, got)
		}
	}
	if sample := key.Placeholder(elsewhere); GainsPlaceholder(sample+" again "+sample, sample) {
		t.Error("a file may not keep a placeholder that it had")
	}
}
