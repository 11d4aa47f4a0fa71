package install

import (
	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/install/splice"
	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
)

// Status is what an agent's user settings say about us.
type Status struct {
	Agent   agent.Coordinator `json:"-"`
	Name    string            `json:"runtime"`
	Hooks   bool              `json:"hooks"`             // each event runs this program
	Server  bool              `json:"server"`            // the MCP server is registered
	Actions []next.Action     `json:"actions,omitempty"` // what the user must still do
	Left    string            `json:"left,omitempty"`    // the same as a sentence
}

// StatusOf reads the user's settings for c.
func StatusOf(c agent.Coordinator) (Status, error) {
	program, err := thisProgram()
	if err != nil {
		return Status{}, err
	}
	s := Status{Agent: c, Name: c.Name()}
	if err := s.read(program); err != nil {
		return s, fault.Setup.Errorf("%w", err).Next(correctIt())
	}
	if len(s.Actions) > 0 {
		s.Left = next.Terms(next.AsCommand).Sentence(s.Actions) + "."
	}
	return s, nil
}

func (s *Status) read(program string) error {
	var contents [][]byte
	var present []bool
	// The batch is never applied: it only reads the files as an edit would.
	err := editSettings(&splice.Batch{}, s.Agent, func(file agent.SettingsFile, content []byte) ([]byte, error) {
		has, err := file.Has(content, program)
		contents, present = append(contents, content), append(present, has)
		return content, err
	})
	if err != nil {
		return err
	}
	if s.Hooks, s.Server = present[0], present[1]; s.Hooks && s.Server {
		s.Actions, err = s.Agent.Obstacle(contents[0], contents[1])
		return err
	}
	s.Actions = []next.Action{next.HooksInstall.On().Set(next.Runtime, s.Name)}
	return nil
}
