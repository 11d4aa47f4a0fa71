package install

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/flows/coordinator"
	"git-dst/flows/coordinator/agent"
	"git-dst/flows/coordinator/install/splice"
)

func guidanceBlock() splice.Block {
	return splice.Block{Begin: "<!-- git dst: begin -->", End: "<!-- git dst: end -->"}
}

// instruct leaves the guidance in the files that the agents read, and in no other.
func instruct(b *splice.Batch, root string, agents []agent.Coordinator) error {
	block := guidanceBlock()
	var wanted, candidates []string
	for _, c := range coordinator.All() {
		in := c.Instructions(root)
		if candidates = append(candidates, in.Candidates...); slices.Contains(agents, c) {
			wanted = append(wanted, resolve(root, in.File))
		}
	}
	var err error
	for _, name := range slices.Compact(slices.Sorted(slices.Values(candidates))) {
		file := resolve(root, name)
		inside := strings.HasPrefix(file, root+string(filepath.Separator))
		switch keep := slices.Contains(wanted, file); {
		case keep && !inside:
			err = errors.Join(err, fmt.Errorf("%s is a link to %s, outside the project", name, file))
		case keep:
			err = errors.Join(err, b.Edit(file, 0o644, func(content []byte) ([]byte, error) { return block.Set(content, agent.Guidance) }))
		case inside:
			err = errors.Join(err, b.Edit(file, 0o644, block.Remove))
		}
	}
	return err
}

func resolve(root, name string) string {
	file := filepath.Join(root, name)
	if resolved, err := filepath.EvalSymlinks(file); err == nil {
		return resolved
	}
	return file
}
