package secret

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// A Credential is a secret value that was found.
type Credential struct {
	Value string
	Kind  string
}

// Masker replaces credentials by placeholders, and remembers which. It is safe for concurrent use.
type Masker struct {
	Key     Key
	Exposed func(value string) bool // optional; says that the user lets a provider have a value

	mu    sync.Mutex
	kinds map[string]string // by value
}

// Mask returns text with a placeholder for each credential that is neither exposed nor known to its reader.
func (m *Masker) Mask(text string, known func(value string) bool) string {
	var masked strings.Builder
	done := 0
	for _, match := range Find(text) {
		value := text[match.Start:match.End]
		if known(value) || m.Exposed != nil && m.Exposed(value) {
			continue
		}
		m.remember(value, match.Kind)
		masked.WriteString(text[done:match.Start])
		masked.WriteString(m.Key.Placeholder(value))
		done = match.End
	}
	if done == 0 {
		return text
	}
	return masked.String() + text[done:]
}

func (m *Masker) remember(value, kind string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.kinds == nil {
		m.kinds = map[string]string{}
	}
	if m.kinds[value] == "" {
		m.kinds[strings.Clone(value)] = kind // a part of the text would keep all of it in memory
	}
}

// Masked returns the credentials that have been replaced so far, by kind.
func (m *Masker) Masked() []Credential {
	m.mu.Lock()
	defer m.mu.Unlock()
	var all []Credential
	for value, kind := range m.kinds {
		all = append(all, Credential{value, kind})
	}
	slices.SortFunc(all, func(a, b Credential) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Value, b.Value)) })
	return all
}
