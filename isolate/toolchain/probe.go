package toolchain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"git-dst/isolate/sandbox"
)

// The kinds of Dependency.
const (
	KindCommand = "command"
	KindPath    = "path"
)

// Dependency is something that must be in the sandbox before work starts.
type Dependency struct {
	Kind  string `json:"kind" toml:"kind"`
	Value string `json:"value" toml:"value"`
}

// MissingError lists what a sandbox lacks.
type MissingError struct{ Missing []Dependency }

func (e *MissingError) Error() string {
	var lines []string
	for _, dep := range e.Missing {
		lines = append(lines, fmt.Sprintf("the sandbox has no %s %q", dep.Kind, dep.Value))
	}
	return strings.Join(lines, "; ")
}

// probeScript answers y or n for each pair of arguments.
const probeScript = `while [ $# -gt 0 ]; do
	if [ "$1" = path ]; then [ -e "$2" ]; else command -v -- "$2" >/dev/null; fi && printf y || printf n
	shift 2
done`

// Probe looks inside box for deps and for the programs of commands, and returns
// a *MissingError if any is absent. It runs none of them.
func Probe(ctx context.Context, box *sandbox.Box, commands []string, deps []Dependency) error {
	wanted, err := requirements(commands, deps)
	if len(wanted) == 0 {
		return err
	}
	args := []string{"/bin/sh", "-c", probeScript, "probe"}
	for _, dep := range wanted {
		args = append(args, dep.Kind, dep.Value)
	}
	var answers strings.Builder
	if _, err := box.Run(ctx, sandbox.Command{Args: args, Output: &answers}); err != nil {
		return fmt.Errorf("probe the sandbox: %w", err)
	}
	if answers.Len() != len(wanted) {
		return fmt.Errorf("probe the sandbox: its shell answered %q", answers.String())
	}
	var missing []Dependency
	for i, dep := range wanted {
		if answers.String()[i] != 'y' {
			missing = append(missing, dep)
		}
	}
	if len(missing) > 0 {
		return &MissingError{missing}
	}
	return nil
}

func requirements(commands []string, deps []Dependency) ([]Dependency, error) {
	for _, dep := range deps {
		if dep.Kind != KindCommand && dep.Kind != KindPath {
			return nil, fmt.Errorf("dependency %q has the kind %q; use %q or %q", dep.Value, dep.Kind, KindCommand, KindPath)
		}
	}
	wanted := slices.Clone(deps)
	for _, command := range commands {
		programs, err := Programs(command)
		if err != nil {
			return nil, err
		}
		for _, program := range programs {
			// A program in the project may be what the worker is about to write.
			inProject := strings.Index(program, "/") > 0
			if dep := (Dependency{KindCommand, program}); !inProject && !slices.Contains(wanted, dep) {
				wanted = append(wanted, dep)
			}
		}
	}
	return wanted, nil
}
