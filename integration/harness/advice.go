package harness

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	// advised finds a command of ours that is quoted, or offered as the next step, up to its closing quote or the end of its line.
	advised  = regexp.MustCompile(`(?m)(?:'|Next: |then |or: |^ +)git dst ([a-z][^'\n]*?)(?:'|,|$)`)
	flagWord = regexp.MustCompile(`(?:^|[ \[(])(--?[a-z][a-z0-9-]*)`)
)

// flagsByCommand has the flags that each command's help speaks of, by the command's full name.
var flagsByCommand = sync.OnceValues(func() (map[string][]string, error) {
	reference, err := exec.Command(filepath.Join(BinDir, "git-dst"), "help", "--markdown").Output()
	all := map[string][]string{}
	for _, section := range strings.Split(string(reference), "\n### ")[1:] {
		name, help, _ := strings.Cut(section, "\n")
		group, _, _ := strings.Cut(name, " ")
		all[group], all[name] = nil, flagsIn(strings.ReplaceAll(help, "\n", " "))
	}
	return all, err
})

func flagsIn(text string) (flags []string) {
	for _, match := range flagWord.FindAllStringSubmatch(text, -1) {
		flags = append(flags, match[1])
	}
	return flags
}

// checkAdvice fails if output advises a command that does not exist, or a flag that its command lacks.
func checkAdvice(output string) error {
	commands, err := flagsByCommand()
	if err != nil {
		return fmt.Errorf("read the reference of commands: %w", err)
	}
	return checkAgainst(commands, output)
}

func checkAgainst(commands map[string][]string, output string) error {
	for _, match := range advised.FindAllStringSubmatch(output, -1) {
		line, _, _ := strings.Cut(match[1], " -- ")
		words := strings.Fields(line)
		flags, known := commands[strings.Join(words[:min(2, len(words))], " ")]
		if !known {
			flags, known = commands[words[0]]
		}
		if !known {
			return fmt.Errorf("'git dst %s' is advised, and is no command", line)
		}
		for _, flag := range flagsIn(line) {
			if !slices.Contains(flags, flag) {
				return fmt.Errorf("'git dst %s' is advised, and has no flag %s", line, flag)
			}
		}
	}
	return nil
}
