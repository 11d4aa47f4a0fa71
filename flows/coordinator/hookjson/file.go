package hookjson

import (
	"strings"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/install/splice"
)

// hookTimeout is in seconds. The gate gives up sooner, with a reason.
const hookTimeout = 30

// File is the [agent.SettingsFile] that lists an agent's hooks.
type File struct {
	Agent    string // the agent's name
	Location string
}

// Handler is an entry in the file. Its fields are in the order in which Codex hashes them.
type Handler struct {
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
	Type    string `json:"type"`
}

// Hook is one of our handlers, with its place in the file.
type Hook struct {
	Handler      Handler
	Moment       agent.Moment
	Group, Index int

	node splice.Node
}

// Path implements [agent.SettingsFile].
func (f File) Path() string { return f.Location }

// Add appends our handlers, or corrects them where they stand: Codex knows the
// hooks that it trusts by their position.
func (f File) Add(content []byte, program string) ([]byte, error) {
	want := f.handler(program)
	return splice.EditJSON(content, func(root splice.Node) error {
		for _, moment := range agent.Moments() {
			var err error
			if hook, ok := f.find(root, moment); !ok {
				err = addGroup(root, moment, want)
			} else if hook.Handler != want {
				err = hook.node.Set(want)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Remove implements [agent.SettingsFile].
func (f File) Remove(content []byte) ([]byte, error) {
	return splice.EditJSON(content, func(root splice.Node) error {
		for _, moment := range agent.Moments() {
			for hook, ok := f.find(root, moment); ok; hook, ok = f.find(root, moment) {
				ours := hook.node
				if group := groups(root, moment)[hook.Group]; len(group.Get("hooks").Children()) == 1 {
					ours = group
				}
				root.Delete(ours)
			}
		}
		return nil
	})
}

// Has reports whether every moment runs program.
func (f File) Has(content []byte, program string) (bool, error) {
	hooks, err := f.Ours(content)
	for _, hook := range hooks {
		if hook.Handler != f.handler(program) {
			return false, err
		}
	}
	return len(hooks) == len(agent.Moments()), err
}

// Ours returns our hook for each moment that has one.
func (f File) Ours(content []byte) (hooks []Hook, _ error) {
	_, err := splice.EditJSON(content, func(root splice.Node) error {
		for _, moment := range agent.Moments() {
			if hook, ok := f.find(root, moment); ok {
				hooks = append(hooks, hook)
			}
		}
		return nil
	})
	return hooks, err
}

// ifPresent starts a command that runs our program only if it is still there, so that removing it locks no one out.
const ifPresent = "test ! -x "

func (f File) arguments() string { return " hook --runtime " + f.Agent }

func (f File) handler(program string) Handler {
	quoted := Quote(program)
	return Handler{ifPresent + quoted + " || exec " + quoted + f.arguments(), hookTimeout, "command"}
}

// find returns the first of our hooks for a moment.
func (f File) find(root splice.Node, moment agent.Moment) (Hook, bool) {
	for g, group := range groups(root, moment) {
		for i, node := range group.Get("hooks").Children() {
			var h Handler
			if node.Decode(&h) == nil && strings.HasPrefix(h.Command, ifPresent) && strings.HasSuffix(h.Command, f.arguments()) {
				return Hook{h, moment, g, i, node}, true
			}
		}
	}
	return Hook{}, false
}

func groups(root splice.Node, moment agent.Moment) []splice.Node {
	return root.Get("hooks", string(moment)).Children()
}

func addGroup(root splice.Node, moment agent.Moment, h Handler) error {
	hooks, err := root.Object("hooks")
	if err != nil {
		return err
	}
	groups, err := hooks.Array(string(moment))
	if err != nil {
		return err
	}
	return groups.Element().Set(map[string][]Handler{"hooks": {h}})
}
