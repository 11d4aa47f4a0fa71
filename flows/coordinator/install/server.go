package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/install/splice"
)

// forwarded names the variables that say where the user's state, key, proxy and
// toolchains are. Codex hides them from an MCP server unless asked.
const forwarded = `XDG_CONFIG_HOME XDG_STATE_HOME XDG_CACHE_HOME XDG_DATA_HOME DEEPSEEK_API_KEY DEEPSEEK_TEAM_DISABLED
	HTTPS_PROXY https_proxy NO_PROXY no_proxy SSL_CERT_FILE GOPATH GOMODCACHE CARGO_HOME RUSTUP_HOME VIRTUAL_ENV PYENV_ROOT`

// server is an MCP server's entry in either runtime's settings.
type server struct {
	Command    string   `json:"command"`
	Args       []string `json:"args"`
	AlwaysLoad bool     `json:"alwaysLoad"` // saves Claude Code a search for the tools
}

func serverArguments(r agent.Runtime) []string { return []string{"mcp", "--runtime", string(r)} }

func codexTable() splice.Table { return splice.Table{Parent: "mcp_servers", Name: agent.Server} }

// findServer returns the server that has our name in the runtime's settings, if one does.
func findServer(content []byte, r agent.Runtime) (found *server, err error) {
	if r == agent.Codex {
		var settings struct {
			Servers map[string]*server `toml:"mcp_servers"`
		}
		err = toml.Unmarshal(content, &settings)
		return settings.Servers[agent.Server], err
	}
	_, err = splice.EditJSON(content, func(root splice.Node) error { return root.Get("mcpServers", agent.Server).Decode(&found) })
	return found, err
}

func (s *server) ours() bool { return s != nil && slices.Contains(s.Args, "mcp") }

// addServer registers program. Of an entry that is there already only the command
// changes, so that what the user added to it stays.
func addServer(content []byte, r agent.Runtime, program string) ([]byte, error) {
	found, err := findServer(content, r)
	switch {
	case err != nil:
		return nil, err
	case found != nil && !found.ours():
		return nil, errors.New("it has another MCP server named " + agent.Server)
	case found != nil && (found.Command == program || found.Args[0] != "mcp"): // the latter is the user's own way to start us
		return content, nil
	case r == agent.Codex && found != nil:
		return codexTable().Replace(content, "command", literal(program))
	case r == agent.Codex:
		return codexTable().Add(content, fmt.Sprintf("command = %s\nargs = %s\nenv_vars = %s\ntool_timeout_sec = 300\n",
			literal(program), literal(serverArguments(r)), literal(strings.Fields(forwarded))))
	}
	return splice.EditJSON(content, func(root splice.Node) error {
		servers, err := root.Object("mcpServers")
		if err != nil {
			return err
		} else if found != nil {
			return servers.Get(agent.Server).Member("command").Set(program)
		}
		return servers.Member(agent.Server).Set(server{program, serverArguments(r), true})
	})
}

func removeServer(content []byte, r agent.Runtime) ([]byte, error) {
	if found, err := findServer(content, r); err != nil || !found.ours() {
		return content, err
	} else if r == agent.Codex {
		return codexTable().Remove(content)
	}
	return splice.EditJSON(content, func(root splice.Node) error {
		root.Delete(root.Get("mcpServers", agent.Server))
		return nil
	})
}

// literal writes v as JSON, which for strings and lists of them is also TOML.
func literal[T string | []string](v T) string {
	text, _ := json.Marshal(v) // strings always encode
	return string(text)
}
