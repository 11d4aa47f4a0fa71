package codex

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/hookjson"
	"git-dst/flows/coordinator/install/splice"
)

func configDir() string { return cmp.Or(os.Getenv(homeVariable), agent.InHome(ownDir)) }

// Hooks implements [agent.Coordinator].
func (Agent) Hooks() agent.SettingsFile { return usersHooks() }

// Servers implements [agent.Coordinator].
func (Agent) Servers() agent.SettingsFile { return configFile{} }

// RemovesServer implements [agent.Coordinator].
func (Agent) RemovesServer(command []string) bool { return agent.IsMCPRemove(command, name) }

// hooksFile refuses content in which Codex would not see our hooks.
type hooksFile struct{ hookjson.File }

func usersHooks() hooksFile {
	return hooksFile{hookjson.File{Agent: name, Location: filepath.Join(configDir(), "hooks.json")}}
}

func (f hooksFile) Add(content []byte, program string) ([]byte, error) {
	if err := checkNoBOM(content); err != nil {
		return nil, err
	}
	return f.File.Add(content, program)
}

func (f hooksFile) Has(content []byte, program string) (bool, error) {
	if err := checkNoBOM(content); err != nil {
		return false, err
	}
	return f.File.Has(content, program)
}

func (f hooksFile) Remove(content []byte) ([]byte, error) {
	if err := checkNoBOM(content); err != nil {
		return nil, err
	}
	return f.File.Remove(content)
}

func checkNoBOM(content []byte) error {
	if bytes.HasPrefix(content, []byte("\uFEFF")) {
		return errors.New("it starts with a byte order mark, for which Codex ignores the whole file")
	}
	return nil
}

// configFile is the user's main settings, which list the MCP servers.
type configFile struct{}

const serversTable = "mcp_servers"

// Codex hides variables from an MCP server unless its env_vars lists them.
const (
	ownVariables = "GIT_DST_DISABLED GIT_DST_TRACE"
	// forwarded adds those that say where the user's state, key, proxy and toolchains are.
	forwarded = ownVariables + ` XDG_CONFIG_HOME XDG_STATE_HOME XDG_CACHE_HOME XDG_DATA_HOME DEEPSEEK_API_KEY DEEPSEEK_TEAM_DISABLED
	HTTPS_PROXY https_proxy NO_PROXY no_proxy SSL_CERT_FILE GOPATH GOMODCACHE CARGO_HOME RUSTUP_HOME VIRTUAL_ENV PYENV_ROOT`
)

func ourTable() splice.Table { return splice.Table{Parent: serversTable, Name: agent.Server} }

func (configFile) Path() string { return filepath.Join(configDir(), "config.toml") }

// Add brings an entry that is there already up to date, so that what the user added to it stays.
func (configFile) Add(content []byte, program string) ([]byte, error) {
	found, err := findServer(content)
	if err != nil {
		return nil, err
	}
	if found != nil {
		return update(content, found, program)
	}
	entry := agent.NewServerEntry(name, program)
	return ourTable().Add(content, fmt.Sprintf("command = %s\nargs = %s\nenv_vars = %s\ntool_timeout_sec = %.0f\n",
		literal(entry.Command), literal(entry.Args), literal(strings.Fields(forwarded)), toolTimeout.Seconds()))
}

// update makes the entry that was found start program, and pass it our own variables.
func update(content []byte, found *agent.ServerEntry, program string) ([]byte, error) {
	serves, err := found.Serves(program)
	if err == nil && !serves {
		content, err = ourTable().Replace(content, "command", literal(program))
	}
	if err != nil {
		return nil, err
	}
	return forwardOwnVariables(content)
}

// forwardOwnVariables adds to env_vars those of our own that it lacks. It adds no
// other, since the user may have taken one out on purpose, such as the key.
func forwardOwnVariables(content []byte) ([]byte, error) {
	var config struct {
		Servers map[string]struct {
			Listed []any `toml:"env_vars"` // names, or tables
		} `toml:"mcp_servers"`
	}
	if err := toml.Unmarshal(content, &config); err != nil {
		return nil, err
	}
	var missing []string
	for variable := range strings.FieldsSeq(ownVariables) {
		if !slices.Contains(config.Servers[agent.Server].Listed, any(variable)) {
			missing = append(missing, literal(variable))
		}
	}
	return ourTable().Prepend(content, "env_vars", missing...)
}

func (configFile) Remove(content []byte) ([]byte, error) {
	if found, err := findServer(content); err != nil || !found.Ours() {
		return content, err
	}
	return ourTable().Remove(content)
}

func (configFile) Has(content []byte, _ string) (bool, error) {
	found, err := findServer(content)
	return found.Ours(), err
}

func findServer(content []byte) (*agent.ServerEntry, error) {
	var config struct {
		Servers map[string]*agent.ServerEntry `toml:"mcp_servers"`
	}
	err := toml.Unmarshal(content, &config)
	return config.Servers[agent.Server], err
}

// literal writes v as JSON, which for strings and lists of them is also TOML.
func literal[T string | []string](v T) string {
	text, _ := json.Marshal(v) // strings always encode
	return string(text)
}
