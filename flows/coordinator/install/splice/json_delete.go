package splice

import (
	"slices"

	"github.com/tailscale/hujson"
)

// Delete removes the value child from beneath n, and the containers that were added for it.
func (n Node) Delete(child Node) {
	for i, c := range n.Children() {
		users := len(c.Children()) == 0 || c.borrowed()
		c.Delete(child)
		if c.value != child.value && (users || !c.spent()) {
			continue
		}
		switch v := n.value.Value.(type) {
		case *hujson.Array:
			v.Elements = slices.Delete(v.Elements, i, i+1)
		case *hujson.Object:
			v.Members = slices.Delete(v.Members, i, i+1)
		}
		return
	}
}

// spent reports whether n is empty and looks like a container that we added: it
// closes on a line of its own, which the user's {} and [] do not.
func (n Node) spent() bool {
	switch v := n.value.Value.(type) {
	case *hujson.Array:
		return len(v.Elements) == 0 && string(v.AfterExtra) == n.indent
	case *hujson.Object:
		return len(v.Members) == 0 && string(v.AfterExtra) == n.indent
	}
	return false
}

// lead is the space before a new child of n. If n is the user's and would later
// look spent, it is marked with one blank more, which leaves with the child.
func (n Node) lead() hujson.Extra {
	if n.spent() && !n.added || n.borrowed() {
		return hujson.Extra(n.markedLead())
	}
	return hujson.Extra(n.indent + "  ")
}

func (n Node) markedLead() string { return " " + n.indent + "  " }

// borrowed reports whether the first child of n has a marked lead.
func (n Node) borrowed() bool {
	switch v := n.value.Value.(type) {
	case *hujson.Array:
		return len(v.Elements) > 0 && string(v.Elements[0].BeforeExtra) == n.markedLead()
	case *hujson.Object:
		return len(v.Members) > 0 && string(v.Members[0].Name.BeforeExtra) == n.markedLead()
	}
	return false
}
