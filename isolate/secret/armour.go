package secret

import "strings"

// armour is what the lines around base64 say that it is: BEGIN and END lines, or PuTTY's headings.
type armour int

const (
	noArmour armour = iota
	public
	private
)

// A mark opens or closes a body.
type mark struct {
	text          string
	opens, closes armour
	labelled      bool // the label that follows can make it private
}

var marks = []mark{
	{text: "-BEGIN ", opens: public, labelled: true},
	{text: "- BEGIN ", opens: public, labelled: true},
	{text: "-END ", closes: public, labelled: true},
	{text: "- END ", closes: public, labelled: true},
	{text: "Public-Lines:", opens: public},
	{text: "Private-Lines:", opens: private, closes: public},
	{text: "Private-MAC:", closes: private},
}

func hasArmour(text string) bool {
	for _, m := range marks {
		if strings.Contains(text, m.text) {
			return true
		}
	}
	return false
}

// openedBy returns the armour that is open at the end of text.
func openedBy(text string) armour {
	const mostLines = 8 // of headers
	last, opened := -1, noArmour
	for _, m := range marks {
		if !strings.Contains(text, m.text) { // much faster than to look from the end
			continue
		}
		if i := strings.LastIndex(text, m.text); i > last {
			last, opened = i, m.read(m.opens, text[i:])
		}
	}
	if last < 0 || strings.Count(text[last:], "\n") > mostLines {
		return noArmour
	}
	return opened
}

// closedBy returns the armour that the start of text closes.
func closedBy(text string) armour {
	const mostLines = 6 // a short line and a checksum, each perhaps in a string
	first, closed := len(text), noArmour
	for _, m := range marks {
		if i := strings.Index(text, m.text); i >= 0 && i < first {
			first, closed = i, m.read(m.closes, text[i:])
		}
	}
	if strings.Count(text[:first], "\n") > mostLines {
		return noArmour
	}
	return closed
}

// read corrects a, one of m's meanings, by the label in text, which starts with m.
func (m mark) read(a armour, text string) armour {
	if m.labelled && a != noArmour {
		return labelAt(text[len(m.text):])
	}
	return a
}

func labelAt(text string) armour {
	label := text[:(upper|digit|blank).skip(text, 0)]
	if strings.Contains(label, "PRIVATE KEY") || strings.Contains(label, "SECRET KEY") {
		return private
	}
	return public
}
