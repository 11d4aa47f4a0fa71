package review

import "testing"

func TestEncodingDamage(t *testing.T) {
	for _, test := range []struct{ before, after, want string }{
		{"cafe", "café", ""},
		{"café", "café th\xE9", "is no longer UTF-8"},
		{"caf\xE9 1", "caf\xE9 th\xE9 2", ""},
		{"caf\xE9", "cafe", ""},
		{"caf\xE9", "caf\xE9 thé", "was not UTF-8, and now has UTF-8 in it"},
		{"caf\xE9", "café", "was not UTF-8, and now has UTF-8 in it"},
		{"caf\xE9", "caf\uFFFD", "had letters that are not UTF-8 replaced by U+FFFD"},
		{"é \xFF", "é é \xFF", ""},
		{"\uFEFFa", "\uFEFFé", ""},
		{"\uFEFFa", "a", "lost the byte order mark of UTF-8"},
		{"a", "\xFF\xFEa\x00", "gained the byte order mark of UTF-16LE"},
		{"\xFF\xFEa\x00", "\xFE\xFF\x00a", "lost the byte order mark of UTF-16LE"},
		{"\xFF\xFEa\x00", "\xFF\xFEb\x00\n\x00", ""},
		{"\xFE\xFF\x00a", "\xFE\xFF\x00b\x00\n", ""},
		{"\xFF\xFEa\x00", "\xFF\xFEa\x00b\n", "mixes other text into UTF-16LE"},
		{"\xFE\xFF\x00a", "\xFE\xFF\x00abc\n", "mixes other text into UTF-16BE"},
		{"\x89PNG\x00", "\x89PNG\x00é", ""},
		{"to be drawn", "\x89PNG\x00", ""},
		{"\xFF\xFEa\x00", "", ""},
		{"", "caf\xE9", ""},
	} {
		if got := encodingDamage([]byte(test.before), []byte(test.after)); got != test.want {
			t.Errorf("%q to %q: got %q, want %q", test.before, test.after, got, test.want)
		}
	}
}
