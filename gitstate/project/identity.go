package project

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"git-dst/gitstate/object"
)

// Origin is a digest of where the repository was cloned from, or empty. The URL itself may hold a password.
func (p *Project) Origin(ctx context.Context) string {
	url, _ := p.Git().Line(ctx, "config", "--get", "remote.origin.url") // no remote, no origin
	if url == "" {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.TrimSuffix(strings.TrimRight(url, "/"), ".git"))))
}

// RecentTrees returns the trees of the latest commits on any branch.
func (p *Project) RecentTrees(ctx context.Context) (trees []object.ID, err error) {
	out, err := p.Git().Run(ctx, "rev-list", "--all", "--max-count=5000", "--format=%T")
	for line := range strings.Lines(string(out)) {
		if !strings.HasPrefix(line, "commit ") {
			trees = append(trees, object.ID(strings.TrimSpace(line)))
		}
	}
	return trees, err
}

// MayHaveID reports whether the repository at commonDir has the given ID, or cannot be
// read. Unlike IDAt it starts no Git, and never takes a failure for an answer.
func MayHaveID(commonDir, id string) bool {
	config, err := os.ReadFile(filepath.Join(commonDir, "config"))
	if info, statErr := os.Stat(commonDir); os.IsNotExist(err) || statErr == nil && !info.IsDir() {
		return false
	}
	return err != nil || strings.Contains(string(config), id)
}

// StableFile returns a file of the repository at commonDir that Git makes once and never replaces.
func StableFile(commonDir string) string { return filepath.Join(commonDir, "description") }
