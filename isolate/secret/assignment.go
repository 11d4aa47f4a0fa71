package secret

import "strings"

// A value is what a name is given.
type value struct {
	start, end int
	literal    bool // it cannot be an expression of a programming language
}

// valueAfter returns the value of the name at text[start:end], in the syntax of
// any common language, settings file, header or command line.
func valueAfter(text string, start, end int) (value, bool) {
	i, before := end, beforeName(text, start)
	if q := blank.skip(text, i); quote.at(text, q) && strings.HasSuffix(before, text[q:q+1]) {
		i = q + 1
	}
	i, _ = skipAny(text, i, "]")
	i, sign := skipAny(text, blank.skip(text, i), ":=", "=>", "?=", "=", ":-", ":", ">", ",", "(")
	tight := i == end+1 && !blank.at(text, i)
	i = pastValueKey(text, pastType(text, blank.skip(text, i)))
	// A comma gives a value only to a first argument, as in define("PASSWORD", "…").
	if i == end || sign == "," && !strings.HasSuffix(strings.TrimRight(before, ` "'`), "(") {
		return value{}, false
	}
	if prefixed, _ := skipAny(text, i, "b", "r", "u", "@", "[]byte("); quote.at(text, blank.skip(text, prefixed)) {
		return quotedValue(text, blank.skip(text, prefixed))
	}
	if sign == "," || sign == "(" {
		return value{}, false
	}
	stops := `;,<)\`
	shouted := kindsIn(text[start:end])&lower == 0
	isVariable := shouted && sign == "=" && tight
	if isVariable {
		stops = `;\`
	}
	inQuery := strings.HasSuffix(before, "?") || strings.HasSuffix(before, "&")
	if inQuery {
		stops += "&#"
	}
	v := value{start: i, end: i}
	for unquoted.at(text, v.end) && strings.IndexByte(stops, text[v.end]) < 0 {
		v.end++
	}
	whole := v.end == len(text) || text[v.end] != masked
	v.end = v.start + len(strings.TrimRight(text[v.start:v.end], ".,)}]"))
	// Between words, as in .netrc or in prose, it takes more to be sure.
	if sign == "" && (v.end-v.start < 12 || !isRandom(text[v.start:v.end])) {
		return v, false
	}
	inList := sign == "=" && tight && (inQuery || strings.HasSuffix(before, ";")) // a URL or a connection string
	v.literal = isVariable && !strings.Contains(text[v.start:v.end], "(") || inList || sign == ">" ||
		shouted && sign == ":" && alnum.all(text[v.start:v.end]) // a variable in YAML
	return v, whole && !equals.at(text, i)
}

// beforeName returns a little of what stands before the name whose last word starts at start.
func beforeName(text string, start int) string {
	near := text[max(start-100, 0):start]
	i := (base64URL | dot).skipBack(near, len(near))
	if i > 1 && near[i-1] == ':' && alnum.has(near[i-2]) { // as in "Database:Password"
		i = alnum.skipBack(near, i-1)
	}
	return near[:i]
}

// skipAny skips the first of some strings that text has at i.
func skipAny(text string, i int, some ...string) (end int, skipped string) {
	for _, s := range some {
		if strings.HasPrefix(text[i:], s) {
			return i + len(s), s
		}
	}
	return i, ""
}

// pastType skips the type in a declaration such as `token: str = "…"`.
func pastType(text string, i int) int {
	end, typ := skipAny(text, i, "string", "String", "str", "&str", "&'static str")
	if end = blank.skip(text, end); typ != "" && equals.at(text, end) {
		return blank.skip(text, end+1)
	}
	return i
}

// pastValueKey skips to the value in `key="password" value="…"`, and in
// Kubernetes's form, where "value:" is on the next line after any prefix.
func pastValueKey(text string, i int) int {
	if end, key := skipAny(text, i, "value="); key != "" {
		return end
	}
	if next, ok := strings.CutPrefix(text[i:min(i+longValue, len(text))], "\n"); ok {
		next, _, _ = strings.Cut(next, "\n")
		if n := strings.Index(next, " value: "); n >= 0 {
			return i + len("\n") + n + len(" value: ")
		}
	}
	return i
}

// quotedValue reads the string that opens at i. One with spaces is taken for prose.
func quotedValue(text string, i int) (value, bool) {
	v := value{start: i + 1, end: i + 1, literal: true}
	for (unquoted|quote).at(text, v.end) && text[v.end] != text[i] {
		v.end++
	}
	closing := blank.skip(text, v.end)
	return v, closing < len(text) && text[closing] == text[i] && kindsIn(text[v.start:v.end])&quote == 0
}
