package relay

import (
	"git-dst/isolate/secret"
	"git-dst/isolate/wire"
)

// maskNote follows each text in which a credential was masked.
const maskNote = "\n[" + secret.PlaceholderPrefix + "… stands for a credential that you are not shown; the file has the real one. " +
	"Keep the word as it is, in that file only, and leave it out of text that a command or patch must match.]"

// mask replaces the credentials in c. A value that the model made up, as for a
// test, is not masked when it reads it back: the provider has it already.
func mask(c *wire.Call, masker *secret.Masker) {
	c.RewriteText(func(text string, modelWrote func(string) bool) string {
		if masked := masker.Mask(text, modelWrote); masked != text {
			return masked + maskNote
		}
		return text
	})
}
