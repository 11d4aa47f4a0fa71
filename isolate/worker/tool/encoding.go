package tool

import (
	"encoding/hex"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// A byte that is not UTF-8 is shown as ⟨E9⟩, and read back from that. Unlike
// \xE9, the form cannot be confused with an escape in source code.
const (
	byteOpen  = "⟨"
	byteClose = "⟩"
	byteHelp  = "A byte that is not UTF-8 is shown in hexadecimal, like ⟨E9⟩, and edit and write take that form for the byte"
)

// A textFile is the contents of a file, with what it takes to store them again
// in the same encoding. Only a byte order mark says what that is. Files with the
// attribute working-tree-encoding are UTF-8 here, as they are in Git.
type textFile struct {
	path    string
	text    string            // with any byte order mark
	utf16   encoding.Encoding // nil if text is the file's own bytes
	unknown bool              // text has bytes that are not UTF-8
}

// decode reports false if data is not text.
func decode(path, data string) (textFile, bool) {
	f := textFile{path: path, text: data}
	switch {
	case strings.HasPrefix(data, "\xFF\xFE"):
		f.utf16 = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case strings.HasPrefix(data, "\xFE\xFF"):
		f.utf16 = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	if f.utf16 != nil {
		// Both directions replace what is malformed and report no error, so compare.
		f.text, _ = f.utf16.NewDecoder().String(data)
		if again, _ := f.utf16.NewEncoder().String(f.text); again != data {
			return textFile{}, false
		}
	}
	f.unknown = !utf8.ValidString(f.text)
	return f, !strings.Contains(f.text, "\x00")
}

// save replaces the file's contents.
func (f textFile) save(text string) (err error) {
	if f.utf16 != nil {
		if text, err = f.utf16.NewEncoder().String(text); err != nil {
			return err
		}
	}
	return os.WriteFile(f.path, []byte(text), 0o644)
}

// showBytes spells out the bytes of text that are not UTF-8.
func showBytes(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var shown strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&shown, "%s%02X%s", byteOpen, text[0], byteClose)
		} else {
			shown.WriteString(text[:size])
		}
		text = text[size:]
	}
	return shown.String()
}

// fromModel returns what a model's text stands for in f. Where the encoding is
// unknown it undoes showBytes, and refuses characters that would go in as UTF-8.
// Those that f has already are let through, since read shows them.
func (f textFile) fromModel(text string) (string, error) {
	if !f.unknown {
		return text, nil
	}
	var raw strings.Builder
	present := map[rune]bool{}
	for text != "" {
		if b, rest, ok := cutShownByte(text); ok {
			raw.WriteByte(b)
			text = rest
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		if r >= utf8.RuneSelf && !present[r] {
			if present[r] = strings.Contains(f.text, text[:size]); !present[r] {
				return "", fmt.Errorf("%s is not UTF-8 and does not say what it is, so %q cannot be stored in it; nothing was changed. "+
					"%s. Use those and ASCII, or an escape of the file's language. If that will not do, say so in your report", f.path, r, byteHelp)
			}
		}
		raw.WriteString(text[:size])
		text = text[size:]
	}
	return raw.String(), nil
}

func cutShownByte(text string) (b byte, rest string, ok bool) {
	if text, ok = strings.CutPrefix(text, byteOpen); !ok || len(text) < 2 {
		return 0, "", false
	}
	value, err := hex.DecodeString(text[:2])
	if err != nil {
		return 0, "", false
	}
	rest, ok = strings.CutPrefix(text[2:], byteClose)
	return value[0], rest, ok
}

// maySplitCharacter reports whether some occurrence of old could start inside a
// character. In Shift JIS, GBK and Big5 a second byte can look like ASCII.
func (f textFile) maySplitCharacter(old string) bool {
	const lowestSecondByte = '@'
	if !f.unknown || old[0] < lowestSecondByte {
		return false
	}
	pieces := strings.Split(f.text, old)
	for _, before := range pieces[:len(pieces)-1] {
		if before != "" && before[len(before)-1] >= utf8.RuneSelf {
			return true
		}
	}
	return false
}
