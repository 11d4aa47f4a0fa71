package secret

import (
	"bytes"
	"encoding/base64"
	"slices"
	"strings"
)

const (
	privateKey = "private-key"

	shortestLine = 32  // of base64 that is noticed by itself
	widestLine   = 128 // wider base64 is not wrapped
	widestGap    = 600 // between the lines of a key, or them and its armour: room for prefixes and headers
)

// A block is lines of base64 that follow each other.
type block []Match

func (b block) start() int { return b[0].Start }
func (b block) end() int   { return b[len(b)-1].End }

// findKeys finds the lines of private keys. It starts from the base64 and not
// from the BEGIN line, which may have been cut off, or may be only a mention.
func findKeys(text string) (found []Match) {
	const fewLines = 8
	blocks, isExcerpt := findBlocks(text), strings.Count(text, "\n") <= fewLines
	for i, b := range blocks {
		from, to := max(b.start()-widestGap, 0), min(b.end()+widestGap, len(text))
		if i > 0 {
			from = max(from, blocks[i-1].end())
		}
		if i+1 < len(blocks) {
			to = min(to, blocks[i+1].start())
		}
		opened, closed := openedBy(text[from:b.start()]), closedBy(text[b.end():to])
		switch {
		case opened == private, closed == private:
			if body := b.body(text); wordShare(body) < 0.7 && !strings.Contains(body, "EXAMPLE") {
				found = append(append(found, b...), b.shortLine(text[:to], closed == private)...)
			}
		case opened == noArmour && closed == noArmour:
			for _, part := range b.evenParts() {
				if part.looksPrivate(text, isExcerpt) {
					found = append(append(found, part...), part.shortLine(text[:min(part.end()+widestGap, to)], false)...)
				}
			}
		}
	}
	return append(found, findLastLines(text)...)
}

func findBlocks(text string) (blocks []block) {
	// A long run must cover one of the places that are looked at.
	const stride = shortestLine - len("==")
	for i := stride - 1; i < len(text); i += stride {
		if !base64Std.has(text[i]) {
			continue
		}
		line := base64At(text, i)
		i = max(line.End-1, i)
		if !isBodyLine(text, line) {
			continue
		}
		if last := len(blocks) - 1; last >= 0 && blocks[last].goesOnAt(text, line.Start) {
			blocks[last] = append(blocks[last], line)
		} else {
			blocks = append(blocks, block{line})
		}
	}
	return blocks
}

// base64At returns the run of base64 around i, with its padding.
func base64At(text string, i int) Match {
	start, end := base64Std.skipBack(text, i), base64Std.skip(text, i)
	end, _ = skipAny(text, end, "==", "=")
	// Lines have an even length, so one more plus is that of a diff.
	if (end-start)%2 == 1 && text[start] == '+' {
		start++
	}
	return Match{start, end, privateKey}
}

// isBodyLine tells base64 from a hash in hexadecimal, and from the path that grep puts before a line.
func isBodyLine(text string, line Match) bool {
	if line.length() < shortestLine {
		return false
	}
	inPath := (dot|hyphen|underscore).at(text, line.End) && alnum.at(text, line.End+1) || strings.HasPrefix(text[line.End:], ":")
	return !inPath && kindsIn(text[line.Start:line.End])&letter == letter
}

// isFull reports whether more could follow the last line.
func (b block) isFull(text string) bool {
	last := b[len(b)-1]
	return last.length() <= widestLine && text[last.End-1] != '='
}

func (b block) goesOnAt(text string, next int) bool {
	gap := text[b.end():next]
	return b.isFull(text) && len(gap) <= widestGap && strings.Count(gap, "\n") <= 3 && !hasArmour(gap)
}

// evenParts splits b where the width changes, but for a shorter last line.
func (b block) evenParts() (parts []block) {
	for len(b) > 0 {
		n, width := 1, b[0].length()
		for n < len(b) && b[n-1].length() == width && b[n].length() <= width {
			n++
		}
		parts, b = append(parts, b[:n]), b[n:]
	}
	return parts
}

// body returns the start of b's lines, joined.
func (b block) body(text string) string {
	const enough = 16 << 10 // a certificate chain may come first
	var joined strings.Builder
	for _, line := range b {
		joined.WriteString(text[line.Start:min(line.End, line.Start+enough-joined.Len())])
	}
	return joined.String()
}

// looksPrivate judges a block that has no armour. One line of noise could be
// anything, so it counts only in a short excerpt, or where grep has picked it out.
func (b block) looksPrivate(text string, isExcerpt bool) bool {
	body := b.body(text)
	data, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(body, "=")) // what comes before a cut will do
	picked := strings.HasSuffix(text[:b.start()], ":") && digit.at(text, b.start()-2)
	return holdsKey(data) || (len(b) > 1 || isExcerpt || picked) && b.isMiddleOfKey(text, body, data)
}

// holdsKey knows a private key by its first bytes, or as text that was encoded once more.
func holdsKey(data []byte) bool {
	if len(data) >= 32 && data[0] == 0x30 { // a sequence in DER: skip its length, and look for a version and what follows it
		content := data[2:]
		if data[1] == 0x81 || data[1] == 0x82 {
			content = content[data[1]&3:]
		}
		for _, start := range []string{
			"\x02\x01\x00\x02\x41", "\x02\x01\x00\x02\x81", "\x02\x01\x00\x02\x82", // PKCS #1
			"\x02\x01\x00\x30\x0D\x06", "\x02\x01\x00\x30\x13\x06", "\x02\x01\x00\x30\x10\x06", "\x02\x01\x00\x30\x05\x06", // PKCS #8
			"\x02\x01\x01\x04\x20", "\x02\x01\x01\x04\x30", "\x02\x01\x01\x04\x42", // SEC 1
			"\x02\x01\x03\x30\x82", // PKCS #12
		} {
			if bytes.HasPrefix(content, []byte(start)) {
				return true
			}
		}
	}
	// A source map may hold code that only mentions keys.
	isSourceMap := bytes.HasPrefix(data, []byte(`{"version":3`))
	return !isSourceMap && holdsAny(data, "PRIVATE KEY-----", "PRIVATE KEY BLOCK-----", "openssh-key-v1\x00", "AGE-SECRET-KEY-1", "PuTTY-User-Key-File")
}

// isMiddleOfKey judges lines without armour: they are bare, as wide as those of
// PEM or OpenSSH, no more than a key has, and noise with no sign of a certificate.
func (b block) isMiddleOfKey(text, body string, data []byte) bool {
	const mostLines = 110
	width := b[0].length()
	if width != 64 && width != 70 || len(b) > mostLines {
		return false
	}
	isOdd := func(line Match) bool {
		after := blank.skip(text, line.End)
		endsLine := after == len(text) || text[after] == '\n' || quote.skip(text, after) == len(text)
		return !endsLine || strings.HasSuffix(text[:line.Start], "sha384-")
	}
	if slices.ContainsFunc(b, isOdd) || !isRandom(body) || strings.HasPrefix(body, "MI") {
		return false
	}
	// The lines of OpenSSH start anywhere in a byte, and have names and zeros among their noise.
	return width == 70 || isNoise(data) && !holdsAny(data, "\x06\x03\x55\x04", "\x06\x03\x55\x1D", "\x2A\x86\x48\x86\xF7\x0D\x01\x01\x0B")
}

// isNoise reports whether the top bit is set in about half of the bytes, as it is not in text or tables.
func isNoise(data []byte) bool {
	high := 0
	for _, c := range data {
		high += int(c >> 7)
	}
	return high*4 > len(data)
}

func holdsAny(data []byte, marks ...string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(data, []byte(mark)) })
}

// shortLine returns the last line of b's key, if that is too short to be in b.
func (b block) shortLine(text string, closed bool) []Match {
	if !b.isFull(text) {
		return nil
	}
	// A key may have been put on one line, with spaces or as a list.
	start := len(text) - len(strings.TrimLeft(text[b.end():], ` "',`))
	if closed && start > b.end() && alnum.at(text, start) {
		return []Match{base64At(text, start)}
	}
	for range 3 {
		if start = index(text, start, "\n") + 1; start == 0 {
			break
		}
		line, _, _ := strings.Cut(text[start:], "\n")
		if hasArmour(line) {
			break
		}
		if m, ok := base64Ending(text, start+len(line)); ok && (closed || isEvidentlyBase64(text[m.Start:m.End])) {
			return []Match{m}
		}
	}
	return nil
}

// findLastLines finds a short last line of which only the END line after it shows.
func findLastLines(text string) (found []Match) {
	for i := index(text, 0, "-END "); i >= 0; i = index(text, i+1, "-END ") {
		from := max(i-longValue, 0)
		lineEnd := strings.LastIndexByte(text[from:i], '\n')
		if lineEnd < 0 || labelAt(text[i+len("-END "):]) != private {
			continue
		}
		if m, ok := base64Ending(text[from:], lineEnd); ok && m.length() < shortestLine && isEvidentlyBase64(text[from:][m.Start:m.End]) {
			found = append(found, Match{from + m.Start, from + m.End, privateKey})
		}
	}
	return found
}

// base64Ending returns the base64 that ends a line, apart from what ends a string in source code.
func base64Ending(text string, lineEnd int) (Match, bool) {
	line := strings.TrimRight(text[:lineEnd], " \r\\")
	if code := strings.TrimRight(line, " +.,;)"); quote.at(code, len(code)-1) {
		line = strings.TrimRight(code, "\"'` \r")
	}
	last := len(strings.TrimSuffix(strings.TrimSuffix(line, "="), "=")) - 1
	if !base64Std.at(text, last) {
		return Match{}, false
	}
	m := base64At(text, last)
	isChecksum := equals.at(text, m.Start-1) // of PGP
	return m, !isChecksum && kindsIn(text[m.Start:m.End])&alnum != 0
}

func isEvidentlyBase64(text string) bool {
	return strings.HasSuffix(text, "=") && len(text)%2 == 0 || len(text) >= 8 && kindsIn(text)&letter == letter && isRandom(text)
}
