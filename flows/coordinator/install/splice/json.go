package splice

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Node is a value in a JSON document that remembers its layout.
type Node struct {
	value  *hujson.Value
	indent string // a line break and the indentation of the value's first line
	added  bool   // by this edit
}

// EditJSON returns content, an object, after edit has changed it.
func EditJSON(content []byte, edit func(root Node) error) ([]byte, error) {
	whole := content
	blank := len(bytes.Trim(bytes.TrimPrefix(content, []byte(bom)), " \t\r\n")) == 0
	if blank {
		whole = Append(content, "{\n}\n")
	}
	text := bytes.TrimPrefix(whole, []byte(bom))
	prefix := whole[:len(whole)-len(text)]
	root, err := hujson.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	} else if !root.IsStandard() {
		return nil, errors.New("it has a comment or a trailing comma, for which the agent ignores the whole file")
	} else if root.Value.Kind() != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	n := Node{&root, newline(content), blank}
	hollow, borrowed := n.spent(), n.borrowed()
	if err := edit(n); err != nil {
		return nil, err
	}
	switch {
	case n.spent() && hollow:
		return content, nil
	case n.spent() && !borrowed:
		return Cut(whole, len(prefix)+root.StartOffset, len(whole)), nil
	}
	return slices.Concat(prefix, root.Pack()), nil
}

// Decode unmarshals n into v.
func (n Node) Decode(v any) error { return json.Unmarshal(n.value.Pack(), v) }

// Get returns the value at a path of member names, or a null.
func (n Node) Get(path ...string) Node {
	for _, name := range path {
		n, _ = n.member(name)
	}
	return n
}

// member returns the last that has the name, which is the one that the agents use.
func (n Node) member(name string) (Node, bool) {
	if object, ok := n.value.Value.(*hujson.Object); ok {
		for i, member := range slices.Backward(object.Members) {
			if member.Name.Value.(hujson.Literal).String() == name {
				return n.child(&object.Members[i].Value), true
			}
		}
	}
	return Node{value: &hujson.Value{Value: hujson.Literal("null")}}, false
}

func (n Node) child(value *hujson.Value) Node { return Node{value: value, indent: n.indent + "  "} }

// Children returns the values in an array or an object.
func (n Node) Children() []Node {
	var children []Node
	switch v := n.value.Value.(type) {
	case *hujson.Array:
		for i := range v.Elements {
			children = append(children, n.child(&v.Elements[i]))
		}
	case *hujson.Object:
		for i := range v.Members {
			children = append(children, n.child(&v.Members[i].Value))
		}
	}
	return children
}

// Object returns the object that is n's member name, adding it if need be.
func (n Node) Object(name string) (Node, error) {
	return n.container(name, &hujson.Object{AfterExtra: hujson.Extra(n.indent + "  ")}, "an object")
}

// Array returns the array that is n's member name, adding it if need be.
func (n Node) Array(name string) (Node, error) {
	return n.container(name, &hujson.Array{AfterExtra: hujson.Extra(n.indent + "  ")}, "a list")
}

func (n Node) container(name string, empty hujson.ValueTrimmed, kind string) (Node, error) {
	member, ok := n.member(name)
	if !ok {
		member = n.Member(name)
		member.value.Value, member.added = empty, true
	}
	if member.value.Value.Kind() != empty.Kind() {
		return member, fmt.Errorf("%q is not %s", name, kind)
	}
	return member, nil
}

// Member returns the member name of an object, adding a null one if need be.
func (n Node) Member(name string) Node {
	if member, ok := n.member(name); ok {
		return member
	}
	object := n.value.Value.(*hujson.Object)
	object.Members = append(object.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: n.lead(), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: hujson.Literal("null")},
	})
	return n.Member(name)
}

// Element adds a null to an array.
func (n Node) Element() Node {
	array := n.value.Value.(*hujson.Array)
	array.Elements = append(array.Elements, hujson.Value{BeforeExtra: n.lead(), Value: hujson.Literal("null")})
	return n.Children()[len(array.Elements)-1]
}

// Set makes v the value of n.
func (n Node) Set(v any) error {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(v); err != nil {
		return err
	}
	parsed, err := hujson.Parse(bytes.ReplaceAll(b.Bytes(), []byte("\n"), []byte(n.indent)))
	n.value.Value = parsed.Value
	return err
}
