package review

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-dst/gitstate/object"
)

// Files and directories that run on the host by themselves, or tell an agent
// what to do there, in lower case. Each counts at any depth.
var selfRunning = []string{
	// Git and hook managers
	".gitmodules", ".lfsconfig", ".githooks", ".husky", ".lefthook", ".lefthook-local", ".pre-commit-config.yaml",
	"lefthook.yml", "lefthook.yaml", "lefthook.toml", "lefthook.json", ".lefthook.yml", ".lefthook.yaml", "lefthook-local.yml",
	// agents
	".dst.toml", ".claude", ".codex", ".agents", ".dsh", ".cursor", ".gemini", ".mcp.json",
	"agents.md", "agents.override.md", "claude.md", "claude.local.md",
	// CI
	".github/workflows", ".github/actions", ".gitea/workflows", ".forgejo/workflows", ".gitlab-ci.yml", ".circleci",
	".buildkite", ".travis.yml", "jenkinsfile", "azure-pipelines.yml", "bitbucket-pipelines.yml",
	// shells and editors
	".envrc", "mise.toml", ".mise.toml", ".vscode", ".idea", ".devcontainer",
}

// guard knows which changes must be named exactly before they are accepted.
type guard struct {
	store   object.Store
	root    string
	running []string // what runs under another name in this work tree: from its top, in lower case
	hooked  *hooked
}

// newGuard finds the hooks in the work tree at root, and whatever a hook or a self-running file is a link to.
func newGuard(store object.Store, root, hooksDir string, h *hooked) *guard {
	g := &guard{store: store, root: root, hooked: h}
	hooksDir = strings.TrimSuffix(filepath.Clean(hooksDir), "/_") // Husky runs the scripts one level up
	g.add(hooksDir)
	starts := []string{hooksDir, filepath.Join(root, ".github", "workflows")}
	for _, file := range list(root) {
		if slices.Contains(selfRunning, strings.ToLower(filepath.Base(file))) {
			starts = append(starts, file)
		}
	}
	for _, start := range starts {
		for _, file := range append(list(start), start) {
			g.addTargets(file)
		}
	}
	return g
}

// list returns the paths in dir, or none if it is no directory.
func list(dir string) (files []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		files = append(files, filepath.Join(dir, entry.Name()))
	}
	return files
}

func (g *guard) add(file string) {
	if inside, ok := strings.CutPrefix(file, g.root+"/"); ok {
		g.running = append(g.running, "/"+strings.ToLower(inside)+"/")
	}
}

// hazard is why a change must be named. The zero hazard is none.
type hazard struct {
	reason string
	// It is ordinary code that a hook's tests or build would run. That can be true
	// of every file in a result, so naming a directory above it is enough.
	ordinary bool
}

// hazard says why a change in tree is guarded, if it is.
func (g *guard) hazard(tree *object.Finder, change object.Change) (hazard, error) {
	file := "/" + strings.ToLower(change.Path) + "/"
	// A link in the place of a parent directory could supply its files too.
	named := func(name string) bool {
		parent := path.Dir(name)
		return strings.Contains(file, "/"+name+"/") || parent != "." && strings.HasSuffix(file, "/"+parent+"/")
	}
	placed := func(place string) bool { return strings.HasPrefix(file, place) || strings.HasPrefix(place, file) }
	if slices.ContainsFunc(selfRunning, named) || slices.ContainsFunc(g.running, placed) {
		return hazard{reason: "runs on the host by itself"}, nil
	}
	if change.New.Mode == object.Symlink {
		if leaves, err := g.leaves(tree, change.Path); leaves || err != nil {
			return hazard{reason: "is a link that leaves the tree"}, err
		}
	}
	return g.hooked.hazard(change.Path), nil
}
