package review

import (
	"bytes"
	"unicode/utf8"

	"git-dst/flows/fault"
	"git-dst/gitstate/clone"
	"git-dst/gitstate/object"
)

// vetEncodings refuses files whose encoding was damaged, unless they are allowed by name.
// The built-in tools cannot do that, but a shell and the tools of other runtimes can.
func (a *accepter) vetEncodings(in *incoming, changes []object.Change) error {
	files, reasons, err := a.unallowed(in, changes, reencoded)
	if err != nil {
		return err
	}
	if len(files) > 0 {
		return fault.Unverified.Errorf("%s does not keep a file's encoding: %s; nothing was changed", in.Ref(), fault.Some(reasons)).
			Next(correct(in.Ref()), a.retry(Options{Allow: files}, in.Ref()).Saying("if that is meant"))
	}
	return nil
}

// reencoded says how a change damaged a file's encoding, or returns "".
func reencoded(store object.Store, change object.Change) (string, error) {
	if !change.Old.Mode.IsFile() || !change.New.Mode.IsFile() {
		return "", nil
	}
	before, err := store.Read(change.Old.ID)
	if err != nil {
		return "", err
	}
	if _, ok := clone.ParsePointer(before); ok {
		return "", nil // it says nothing of the content that it stands for
	}
	after, err := store.Read(change.New.ID)
	if err != nil {
		return "", err
	}
	return encodingDamage(before, after), nil
}

// encodingDamage says how after departs from the encoding of before, or returns
// "". It goes by byte order marks and by what is valid UTF-8, and guesses nothing.
func encodingDamage(before, after []byte) string {
	was, is := declaredEncoding(before), declaredEncoding(after)
	switch {
	case len(before) == 0 || len(after) == 0, was == "" && isBinary(before):
		return ""
	case was != is && was != "":
		return "lost the byte order mark of " + was
	case was != is:
		return "gained the byte order mark of " + is
	case was != "" && was != "UTF-8":
		if isWide(before) && !isWide(after) {
			return "mixes other text into " + was
		}
		return ""
	case utf8.Valid(before):
		if !utf8.Valid(after) && !isBinary(after) {
			return "is no longer UTF-8"
		}
		return ""
	}
	const replacement = string(utf8.RuneError)
	if bytes.Count(after, []byte(replacement)) > bytes.Count(before, []byte(replacement)) {
		return "had letters that are not UTF-8 replaced by U+FFFD"
	}
	if gainsUTF8(before, after) {
		return "was not UTF-8, and now has UTF-8 in it"
	}
	return ""
}

// declaredEncoding returns what the byte order mark says, or "" if there is none.
func declaredEncoding(data []byte) string {
	for _, known := range [...]struct{ mark, name string }{
		{"\xEF\xBB\xBF", "UTF-8"},
		{"\xFF\xFE\x00\x00", "UTF-32LE"}, {"\x00\x00\xFE\xFF", "UTF-32BE"},
		{"\xFF\xFE", "UTF-16LE"}, {"\xFE\xFF", "UTF-16BE"},
	} {
		if bytes.HasPrefix(data, []byte(known.mark)) {
			return known.name
		}
	}
	return ""
}

func isBinary(data []byte) bool { return bytes.IndexByte(data, 0) >= 0 }

// isWide is false of UTF-16 or UTF-32 that a tool for bytes has cut or appended a line to.
func isWide(data []byte) bool {
	n := len(data)
	return n%2 == 0 && (data[n-1] != '\n' || data[n-2] == 0)
}

// gainsUTF8 reports whether after has a character of several bytes that before lacks.
func gainsUTF8(before, after []byte) bool {
	had := map[rune]bool{utf8.RuneError: true}
	for _, r := range string(before) {
		if r >= utf8.RuneSelf {
			had[r] = true
		}
	}
	return bytes.ContainsFunc(after, func(r rune) bool { return r >= utf8.RuneSelf && !had[r] })
}
