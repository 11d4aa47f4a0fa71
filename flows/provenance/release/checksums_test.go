package release

import (
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"reflect"
	"strings"
	"testing"
)

func TestNamesAreComparedAsGitHubRenamesThem(t *testing.T) {
	sum := strings.Repeat("a", 64)
	for listed, asset := range map[string]string{
		"dist/my app (x64).zip": "my.app.x64.zip", "app_1.0~rc1.deb": "app_1.0.rc1.deb", "app+1.tgz": "app+1.tgz", "app.": "app",
	} {
		c := checksums{}
		if err := c.read("checksums.txt", sum+"  "+listed); err != nil || len(c[uploaded(asset)]) != 1 {
			t.Errorf("%q gave %v, %v", listed, c, err)
		}
	}
}

// Whatever is understood means the same when it is written out again, or saved another way.
func FuzzChecksums(f *testing.F) {
	sum := strings.Repeat("aB", 32)
	for _, text := range []string{sum + " *./a.tgz\n# note\n", "SHA512 (b c.zip) = " + sum + sum, sum, sum + "\t-", "SHA256 (a) = b) = " + sum} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c := checksums{}
		if c.read("asset.sha256", text) != nil {
			return
		}
		var written string
		for name, sums := range c {
			for _, sum := range sums {
				if raw, err := hex.DecodeString(sum); err != nil || len(raw) != sha256.Size && len(raw) != sha512.Size {
					t.Fatalf("%q is no checksum", sum)
				}
				written += sum + "  " + name + "\n"
			}
		}
		for _, same := range []string{written, "\uFEFF" + strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\n", " \r\n")} {
			again := checksums{}
			if err := again.read("asset.sha256", same); err != nil || !reflect.DeepEqual(c, again) {
				t.Errorf("%v became %v, %v", c, again, err)
			}
		}
	})
}
