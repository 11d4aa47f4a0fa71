package claude

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/hookjson"
	"git-dst/flows/coordinator/install/splice"
	"git-dst/flows/fault/next"
)

func configDir() string { return cmp.Or(os.Getenv(homeVariable), agent.InHome(ownDir)) }

// Hooks implements [agent.Coordinator].
func (Agent) Hooks() agent.SettingsFile {
	return hookjson.File{Agent: name, Location: filepath.Join(configDir(), "settings.json")}
}

// Servers implements [agent.Coordinator].
func (Agent) Servers() agent.SettingsFile { return serversFile{} }

// Obstacle finds the setting that silences all hooks.
func (a Agent) Obstacle(hooks, _ []byte) ([]next.Action, error) {
	var silenced bool
	if err := decode(hooks, &silenced, "disableAllHooks"); err != nil {
		return nil, fmt.Errorf("%s: %w", a.Hooks().Path(), err)
	} else if silenced {
		return []next.Action{next.Do("remove disableAllHooks from " + a.Hooks().Path())}, nil
	}
	return nil, nil
}

// RemovesServer implements [agent.Coordinator].
func (Agent) RemovesServer(command []string) bool { return agent.IsMCPRemove(command, name) }

// serversFile lists the user's MCP servers, among much else.
type serversFile struct{}

const serversKey = "mcpServers"

func (serversFile) Path() string {
	return filepath.Join(cmp.Or(os.Getenv(homeVariable), agent.InHome("")), ".claude.json")
}

// Add changes only the command of an entry that is there already, so that what the user added to it stays.
func (serversFile) Add(content []byte, program string) ([]byte, error) {
	found, err := findServer(content)
	if err != nil {
		return nil, err
	}
	if ok, err := found.Serves(program); ok || err != nil {
		return content, err
	}
	return splice.EditJSON(content, func(root splice.Node) error {
		servers, err := root.Object(serversKey)
		if err != nil {
			return err
		} else if found != nil {
			return servers.Get(agent.Server).Member("command").Set(program)
		}
		return servers.Member(agent.Server).Set(struct {
			agent.ServerEntry
			AlwaysLoad bool `json:"alwaysLoad"` // saves a search for the tools
		}{agent.NewServerEntry(name, program), true})
	})
}

func (serversFile) Remove(content []byte) ([]byte, error) {
	if found, err := findServer(content); err != nil || !found.Ours() {
		return content, err
	}
	return splice.EditJSON(content, func(root splice.Node) error {
		root.Delete(root.Get(serversKey, agent.Server))
		return nil
	})
}

func (serversFile) Has(content []byte, _ string) (bool, error) {
	found, err := findServer(content)
	return found.Ours(), err
}

func findServer(content []byte) (found *agent.ServerEntry, err error) {
	err = decode(content, &found, serversKey, agent.Server)
	return found, err
}

// decode reads the value at a path of names in a settings file.
func decode(content []byte, into any, path ...string) error {
	_, err := splice.EditJSON(content, func(root splice.Node) error { return root.Get(path...).Decode(into) })
	return err
}
