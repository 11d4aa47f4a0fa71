package secret

import (
	"encoding/base64"
	"strings"
)

// A name is what a secret without a shape of its own is called.
type name struct {
	ending string // of the last word, in lower case
	kind   string
	real   func(value string) bool
	only   []string // if there are any, one of these stands before the ending
	never  []string // and none of these
}

var names = []name{
	{ending: "password", kind: "password", real: isPassword, never: []string{"hashed", "encrypted"}},
	{ending: "passwd", kind: "password", real: isPassword},
	{ending: "passphrase", kind: "password", real: isPassword},
	{ending: "pass", kind: "password", real: isPassword, only: []string{"db", "smtp", "mail", "admin", "user", "root", "redis", "sql", "auth", "ftp", "store", "require", "mq"}},
	{ending: "pwd", kind: "password", real: isPassword},
	{ending: "secret", kind: "secret", real: isPassword},
	{ending: "base", kind: "secret", real: isKey, only: []string{"secretkey"}},
	{ending: "key", kind: "secret", real: isPassword, only: []string{"secret"}},
	{ending: "key", kind: "api-key", real: isKey, only: []string{
		"api", "access", "account", "admin", "app", "application", "auth", "client", "encryption", "hmac", "jwt", "license",
		"master", "preshared", "private", "role", "service", "signing", "subscription",
	}},
	{ending: "token", kind: "token", real: isKey, never: []string{"publickey", "page", "next", "continuation", "csrf", "xsrf", "client", "idempotency", "sync"}},
	{ending: "bearer", kind: "token", real: isKey},
	{ending: "authorization", kind: "token", real: isKey},
	{ending: "basic", kind: "basic-auth", real: isBasicAuth},
	{ending: "auth", kind: "basic-auth", real: isBasicAuth},
	{ending: "sig", kind: "signed-url", real: isURLSignature},
}

// nameEnds rules out most words at a glance, by their last two letters.
var nameEnds = func() (ends [1 << 10]bool) {
	for _, n := range names {
		ends[endHash(n.ending)] = true
	}
	return ends
}()

func endHash(w string) int { return int(w[len(w)-2]&31)<<5 | int(w[len(w)-1]&31) }

// isPassword reports whether value is evidently a password, be it chosen by a person.
func isPassword(value string) bool {
	if len(value) < 8 || isPlace(value) || isSample(value) {
		return false
	}
	kinds := kindsIn(value)
	switch {
	case kinds&letter == 0:
		return false
	case kinds&digit == 0:
		return len(value) >= 12 && kinds&letter == letter && wordShare(value) < 0.3
	case kinds&symbol != 0, kinds&letter == letter && kinds&(underscore|dot) == 0:
		return true
	}
	return isRandom(value) || alnum.all(value)
}

// isKey reports whether value is evidently a key that a machine made.
func isKey(value string) bool {
	kinds := kindsIn(value)
	return len(value) >= 16 && kinds&letter != 0 && (kinds&digit != 0 || kinds&letter == letter && wordShare(value) < 0.4) &&
		!strings.ContainsAny(value, `\()[]{}<>*^`) && isRandom(value) && !isPlace(value) && !isSample(value)
}

// isPlace reports whether value says where a secret is kept.
func isPlace(value string) bool {
	return strings.Contains(value, "://") || strings.HasPrefix(value, "arn:") || strings.HasPrefix(value, "urn:") ||
		strings.Contains(value, "/") && !isRandom(value)
}

func isBasicAuth(value string) bool {
	decoded, err := base64.StdEncoding.DecodeString(value)
	user, password, _ := strings.Cut(string(decoded), ":")
	return err == nil && unquoted.all(string(decoded)) && isURLPassword(user, password)
}

// isURLSignature knows Azure's: a SHA-256 in base64, escaped.
func isURLSignature(value string) bool { return strings.HasSuffix(value, "%3D") && isKey(value) }

// A nameFinder finds the named secrets of one text, from its start to its end.
type nameFinder struct {
	text string
	next int // where the next name may start
}

// after returns the secret that a word names.
func (f *nameFinder) after(start, end int) (Match, bool) {
	n := nameAt(f.text, start, end)
	if n == nil || start < f.next {
		return Match{}, false
	}
	v, ok := valueAfter(f.text, start, end)
	if v.end-v.start > longValue {
		f.next = v.end
	}
	text := f.text[v.start:v.end]
	return Match{v.start, v.end, n.kind}, ok && (v.literal || !mayBeCode(text)) && n.real(text)
}

// mayBeCode reports whether a value without quotes could be an expression.
func mayBeCode(value string) bool {
	if strings.ContainsAny(value, "([{") || strings.Contains(value, "::") || strings.Contains(value, "->") {
		return true
	}
	name := strings.TrimRight(strings.TrimLeft(value, "&*!@$:"), "?:")
	if !(word | dot).all(name) {
		return false
	}
	return len(name) < 12 || !isRandom(name) || kindsIn(name)&(dot|underscore) != 0 && len(name) < 30
}

// jwkPart is a private member of a JSON Web Key.
var jwkPart = name{kind: privateKey, real: func(value string) bool {
	return len(value) >= 22 && base64URL.all(value) && kindsIn(value)&letter == letter && isKey(value) && !isPath(value)
}}

// isPath knows the outline in an SVG, which is also called d.
func isPath(value string) bool {
	return value[0]|' ' == 'm' && value[len(value)-1]|' ' == 'z' && digit.at(value, 1)
}

// shoutedKey is any other variable such as STRIPE_KEY.
var shoutedKey = name{kind: "api-key", real: func(value string) bool { return len(value) >= 24 && isKey(value) }}

// nameAt returns the name that a word is, or nil.
func nameAt(text string, start, end int) *name {
	w := text[start:end]
	switch w {
	case "d", "p", "q", "k", "dp", "dq", "qi":
		if colon := (quote | blank).skip(text, end); strings.HasPrefix(text[colon:], ":") {
			return &jwkPart
		}
	case "pass", "PASS":
		return &names[0]
	}
	if len(w) < 3 || !nameEnds[endHash(w)] {
		return nil
	}
	for i := range names {
		n := &names[i]
		at := len(w) - len(n.ending)
		if at < 0 || !strings.EqualFold(w[at:], n.ending) {
			continue
		}
		if before := text[:start+at]; (n.only == nil || endsInAny(before, n.only)) && !endsInAny(before, n.never) {
			return n
		}
	}
	if strings.HasSuffix(w, "_KEY") && !containsAny(w, []string{"pub", "site", "cache", "gpg", "host"}) {
		return &shoutedKey
	}
	return nil
}

// endsInAny compares without regard to case, and to what joins the words of a name.
func endsInAny(text string, endings []string) bool {
next:
	for _, ending := range endings {
		i := len(text)
		for j := len(ending) - 1; j >= 0; j-- {
			if (underscore | hyphen | dot).at(text, i-1) {
				i--
			}
			if i--; i < 0 || text[i]|' ' != ending[j] {
				continue next
			}
		}
		return true
	}
	return false
}
