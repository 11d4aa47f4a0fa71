package secret

import "strings"

const urlPassword = "url-password"

// findURLPasswords finds the password in scheme://user:password@host, and in the
// forms that curl and the drivers for MySQL and Oracle take.
func findURLPasswords(text string) (found []Match) {
	for at := index(text, 0, "@"); at >= 0; {
		end := unquoted.skip(text, at)
		if strings.Contains(text[unquoted.skipBack(text, at):end], ":") {
			for ; at >= 0; at = index(text[:end], at+1, "@") {
				if m, ok := passwordBefore(text, at); ok {
					found = append(found, m)
				}
			}
		}
		at = index(text, end, "@")
	}
	return append(found, findCurlPasswords(text)...)
}

// findCurlPasswords finds the password in -u user:password.
func findCurlPasswords(text string) (found []Match) {
	for _, option := range []string{"-u ", "--user "} {
		for i := index(text, 0, option); i >= 0; i = index(text, i+1, option) {
			start := quote.skip(text, blank.skip(text, i+len(option)))
			end := unquoted.skip(text, start)
			_, password, _ := strings.Cut(strings.TrimRight(text[start:end], `\;`), ":")
			if start += strings.IndexByte(text[start:end], ':') + 1; isPassword(password) && !strings.Contains(password, "$") {
				found = append(found, Match{start, start + len(password), "password"})
			}
		}
	}
	return found
}

// passwordBefore looks at one @. A password that has another is found twice, and the longer counts.
func passwordBefore(text string, at int) (Match, bool) {
	const longest = 400
	if !(alnum|symbol|plusSlash).at(text, at+1) && !strings.HasPrefix(text[at+1:], string(masked)) {
		return Match{}, false
	}
	from := max(at-longest, 0)
	before, host := text[from:at], text[at+1:]
	before = before[unquoted.skipBack(before, len(before)):]
	separator := ":"
	if i := strings.LastIndex(before, "://"); i >= 0 {
		before = strings.TrimLeft(before[i+1:], "/")
	} else if _, rest, ok := strings.Cut(before, "oracle:thin:"); ok {
		before, separator = rest, "/"
	} else if strings.HasPrefix(host, "tcp(") || strings.HasPrefix(host, "unix(") {
		before = afterLinePrefix(before)
	} else {
		return Match{}, false
	}
	user, password, ok := strings.Cut(before, separator)
	if !ok { // a token in the user's place; Sentry's is public
		isToken := len(user) >= 32 && base64URL.all(user) && isRandom(user) && !isSample(user)
		return Match{at - len(user), at, urlPassword}, isToken && !strings.Contains(host[:min(len(host), 40)], "sentry")
	}
	return Match{at - len(password), at, urlPassword}, !strings.ContainsAny(user, "/?#[") && isURLPassword(user, password)
}

// afterLinePrefix cuts user:password from what may stand before it, such as "file:3:DSN=".
func afterLinePrefix(text string) string {
	colon := max(strings.LastIndexByte(text, ':'), 0)
	return text[base64URL.skipBack(text, colon):]
}

// isURLPassword asks little, since the place says enough.
func isURLPassword(user, password string) bool {
	if i := strings.IndexAny(password, "/?#"); i >= 0 {
		// Unescaped, these should end the host. So this may be a port and a path, or a whole URL before another.
		if digit.all(password[:i]) || strings.Contains(password[:i], "@") || isTemplate(password[:i]) || !isPassword(password) {
			return false
		}
	}
	isWord := len(password) < 9 && (lower.all(password) || upper.all(password))
	return len(password) >= 5 && !isWord && password != user && kindsIn(password)&alnum != 0 && !isSample(password)
}
