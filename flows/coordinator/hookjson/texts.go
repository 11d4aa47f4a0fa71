package hookjson

import (
	"encoding/json"
	"slices"
	"strings"
)

// texts is an argument given as a string, as a part with a text, or as a list
// of either. Anything else, such as a request to shut down, holds no text.
type texts []string

func (t *texts) UnmarshalJSON(raw []byte) error {
	var err error
	switch raw[0] {
	case '"':
		*t = texts{""}
		err = json.Unmarshal(raw, &(*t)[0])
	case '[':
		var list []texts
		err = json.Unmarshal(raw, &list)
		*t = slices.Concat(list...)
	case '{':
		var part struct{ Text, Content texts }
		err = json.Unmarshal(raw, &part)
		*t = slices.Concat(part.Text, part.Content)
	}
	return err
}

func join(parts ...texts) string {
	return strings.TrimSpace(strings.Join(slices.Concat(parts...), "\n"))
}
