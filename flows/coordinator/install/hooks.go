package install

import (
	"bytes"
	"errors"
	"strings"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/install/splice"
)

// hookTimeout is in seconds. The gate gives up sooner, with a reason.
const hookTimeout = 30

// handler is an entry in either runtime's hooks file. Its fields are in the
// order in which Codex hashes them.
type handler struct {
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
	Type    string `json:"type"`
}

// handlerFor runs program if it is still there, so that removing it locks no one out.
func handlerFor(program string, r agent.Runtime) handler {
	quoted := agent.Quote(program)
	return handler{"test ! -x " + quoted + " || exec " + quoted + hookArguments(r), hookTimeout, "command"}
}

func hookArguments(r agent.Runtime) string { return " hook --runtime " + string(r) }

// editHooks is [splice.EditJSON] for a runtime's hooks file.
func editHooks(content []byte, r agent.Runtime, edit func(splice.Node) error) ([]byte, error) {
	if r == agent.Codex && bytes.HasPrefix(content, []byte("\uFEFF")) {
		return nil, errors.New("it starts with a byte order mark, for which Codex ignores the whole file")
	}
	return splice.EditJSON(content, edit)
}

// installed is one of our handlers in a hooks file.
type installed struct {
	handler
	node         splice.Node
	moment       agent.Moment
	group, index int
}

func findHandlers(root splice.Node, r agent.Runtime, moment agent.Moment) []installed {
	var found []installed
	for g, group := range root.Get("hooks", string(moment)).Children() {
		for i, node := range group.Get("hooks").Children() {
			var h handler
			if node.Decode(&h) == nil && strings.HasPrefix(h.Command, "test ! -x ") && strings.HasSuffix(h.Command, hookArguments(r)) {
				found = append(found, installed{h, node, moment, g, i})
			}
		}
	}
	return found
}

// addHooks appends our handlers, or corrects them where they stand: Codex knows
// the hooks that it trusts by their position.
func addHooks(root splice.Node, r agent.Runtime, program string) error {
	want := handlerFor(program, r)
	for _, moment := range agent.Moments() {
		var err error
		if found := findHandlers(root, r, moment); found == nil {
			err = addGroup(root, moment, want)
		} else if found[0].handler != want {
			err = found[0].node.Set(want)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func addGroup(root splice.Node, moment agent.Moment, h handler) error {
	hooks, err := root.Object("hooks")
	if err != nil {
		return err
	}
	groups, err := hooks.Array(string(moment))
	if err != nil {
		return err
	}
	return groups.Element().Set(map[string][]handler{"hooks": {h}})
}

func removeHooks(root splice.Node, r agent.Runtime) {
	for _, moment := range agent.Moments() {
		for found := findHandlers(root, r, moment); found != nil; found = findHandlers(root, r, moment) {
			ours := found[0].node
			if group := root.Get("hooks", string(moment)).Children()[found[0].group]; len(group.Get("hooks").Children()) == 1 {
				ours = group
			}
			root.Delete(ours)
		}
	}
}
