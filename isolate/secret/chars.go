package secret

// A charset is a union of kinds of bytes.
type charset uint16

const (
	lower charset = 1 << iota
	upper
	digit
	underscore
	hyphen
	dot
	plusSlash
	equals
	blank
	quote
	symbol // any other ASCII that prints

	letter    = lower | upper
	alnum     = letter | digit
	word      = alnum | underscore
	base64Std = alnum | plusSlash
	base64URL = word | hyphen
	anyBase64 = base64Std | base64URL | equals
	unquoted  = anyBase64 | dot | symbol
)

var kindOf = func() (kinds [256]charset) {
	for c := '!'; c <= '~'; c++ {
		kinds[c] = symbol
	}
	for _, set := range [...]struct {
		kind  charset
		bytes string
	}{
		{lower, "abcdefghijklmnopqrstuvwxyz"}, {upper, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}, {digit, "0123456789"},
		{underscore, "_"}, {hyphen, "-"}, {dot, "."}, {plusSlash, "+/"}, {equals, "="}, {blank, " \t\r"}, {quote, "\"'`"},
	} {
		for _, c := range []byte(set.bytes) {
			kinds[c] = set.kind
		}
	}
	return kinds
}()

func (s charset) has(c byte) bool { return kindOf[c]&s != 0 }

// at reports whether text has a byte of s at i, which may be out of range.
func (s charset) at(text string, i int) bool { return 0 <= i && i < len(text) && s.has(text[i]) }

// skip returns the end of the run of s that starts at i.
func (s charset) skip(text string, i int) int {
	for i < len(text) && s.has(text[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the run of s that ends at i.
func (s charset) skipBack(text string, i int) int {
	for i > 0 && s.has(text[i-1]) {
		i--
	}
	return i
}

func (s charset) all(text string) bool { return s.skip(text, 0) == len(text) }

// kindsIn returns the kinds of bytes that text has.
func kindsIn(text string) (kinds charset) {
	for i := range len(text) {
		kinds |= kindOf[text[i]]
	}
	return kinds
}
